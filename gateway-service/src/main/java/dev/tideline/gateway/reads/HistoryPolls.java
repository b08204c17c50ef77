package dev.tideline.gateway.reads;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.WireFormat;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.domain.shape.HistoryShape;
import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.consistency.LongPoll;
import dev.tideline.gateway.view.Selection;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Query;
import dev.tideline.internal.ViewQuery;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.ReadEventsResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import reactor.core.publisher.Mono;

/** ReadEvents, with long polling. */
public final class HistoryPolls {
    /** The log knows types and not object ids, so a busy tenant wakes a poll in vain. Each time adds this to its pause. */
    private static final Duration PAUSE_STEP = Duration.ofMillis(2);

    private static final int MAX_PAUSE_STEPS = 50;

    private final Consistency consistency;
    private final Clock clock;

    HistoryPolls(Consistency consistency, Clock clock) {
        this.consistency = consistency;
        this.clock = clock;
    }

    public static boolean waits(Message request) {
        return request instanceof ReadEventsRequest read && read.getWaitSeconds() > 0;
    }

    Mono<byte[]> read(Caller caller, ReadEventsRequest request) {
        Query query = Query.newBuilder()
                .setCaller(caller)
                .setReadEvents(HistoryShape.canonical(request))
                .build();
        Duration longest = Duration.ofSeconds(request.getNewestFirst() ? 0 : request.getWaitSeconds());
        return read(query, LongPoll.of(caller, clock, longest), 0).map(ByteString::toByteArray);
    }

    /** A woken poll starts over, so it is judged exactly as a new request would be. */
    private Mono<ByteString> read(Query query, LongPoll poll, int wakes) {
        return consistency.read(query).flatMap(answer -> {
            if (poll.isOver() || !isUneventful(query.getReadEvents(), answer)) {
                return Mono.just(answer.getResult());
            }
            // The delay also leaves the tailer's thread, which must not be kept busy.
            Mono<Long> pause = Mono.delay(PAUSE_STEP.multipliedBy(Math.min(wakes, MAX_PAUSE_STEPS)));
            return poll.await(news(query, answer.getSeq()).then(pause))
                    .then(Mono.defer(() -> read(query, poll, wakes + 1)));
        });
    }

    private static boolean isUneventful(ReadEventsRequest request, Answer answer) {
        // Events come first, so a page that has any need not be decoded.
        if (WireFormat.getTagFieldNumber(answer.getResult().byteAt(0)) == ReadEventsResponse.EVENTS_FIELD_NUMBER) {
            return false;
        }
        ReadEventsResponse page = Wire.decode(ReadEventsResponse.parser(), answer.getResult());
        boolean complete = request.getBeforeSeq() > 0 && request.getBeforeSeq() <= answer.getSeq() + 1;
        return !page.getHasMore() && !complete;
    }

    private Mono<Void> news(Query query, long readSeq) {
        Set<String> patterns = query.getReadEvents().getMatchesList().stream()
                .flatMap(match -> TypePatterns.of(match).patterns().stream())
                .collect(Collectors.toSet());
        // The tailer tries each pattern on each kind of event, so it gets no more than a feed could give it.
        TypePatterns types = patterns.isEmpty() || patterns.size() > TypePatterns.MAX_PATTERNS
                ? TypePatterns.ALL
                : new TypePatterns(patterns);
        return consistency
                .position(query.getCaller(), ViewQuery.getDefaultInstance())
                .flatMap(position -> position.seq() > readSeq
                        ? Mono.empty()
                        : position.log()
                                .watchers()
                                .news(new Selection(position.view(), types, false, "", ""), position.seq()));
    }
}
