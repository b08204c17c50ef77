package dev.tideline.transport.query;

import dev.tideline.internal.Answer;
import dev.tideline.internal.Query;
import reactor.core.publisher.Mono;

/** Answers queries from the state of the caller's tenant. */
public interface Projection {
    /** The path on a projector's internal port. */
    String PATH = "/internal/query";

    Mono<Answer> ask(Query query);
}
