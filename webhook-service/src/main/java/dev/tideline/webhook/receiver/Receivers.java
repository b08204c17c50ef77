package dev.tideline.webhook.receiver;

import reactor.core.publisher.Mono;

/** The receivers of all tenants. */
public interface Receivers {
    /** It never fails. Cancelling it ends the request. */
    Mono<Result> post(Delivery delivery);
}
