package dev.tideline.gateway.stream;

import dev.tideline.domain.event.Names;
import dev.tideline.domain.event.TokenRules;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.signal.Signals;
import dev.tideline.gateway.view.ReaderView;
import dev.tideline.gateway.view.Selection;
import dev.tideline.internal.Caller;
import dev.tideline.internal.ViewQuery;
import dev.tideline.transport.http.OpenResponse;
import dev.tideline.v1.SubscribeRequest;
import java.time.Duration;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;

/** Opens streams. */
public final class Subscriptions {
    private final Consistency consistency;
    private final Signals signals;
    private final StreamRules rules;

    public Subscriptions(Consistency consistency, Signals signals, StreamRules rules) {
        this.consistency = consistency;
        this.signals = signals;
        this.rules = rules;
    }

    /** Checks a Subscribe, and returns what will write its response. */
    public Mono<Consumer<OpenResponse>> subscribe(Caller caller, SubscribeRequest request, StreamFormat format) {
        Names.checkNotNegative("after_seq", request.getAfterSeq());
        TypePatterns changes = TypePatterns.parse("changes", request.getChangesList());
        return consistency
                .position(caller, ViewQuery.getDefaultInstance())
                .map(position -> writerOf(new Subscription(
                        position,
                        new Selection(position.view(), changes, true, "", ""),
                        request.getAfterSeq(),
                        !canResume(position, request),
                        format,
                        true,
                        request.getSkipPresence())));
    }

    public Consumer<OpenResponse> writerOf(Subscription subscription) {
        ReaderView view = subscription.selection().view();
        Caller caller = view.caller();
        rules.checkRoom(caller);
        return response -> {
            boolean admitted = rules.enter(caller);
            response.onClose(() -> rules.leave(caller));
            if (!admitted) {
                response.end(rules.tooMany());
                return;
            }
            if (subscription.present() && view.memberNumber() != 0) {
                response.onClose(signals.connect(caller));
            }
            response.endAfter(Duration.ofMillis(caller.getExpiresAtMs() - rules.clock.millis()), TokenRules.expired());
            new Subscriber(subscription, response, rules).start();
        };
    }

    private boolean canResume(Consistency.Position position, SubscribeRequest request) {
        long after = request.getAfterSeq();
        long head = position.seq();
        boolean sameEpoch = request.getEpoch().isEmpty() || request.getEpoch().equals(position.epoch());
        if (!sameEpoch || after > head || (after > 0 && after < position.view().rejoinedSeq())) {
            return false;
        }
        boolean amongNewest = head - after <= rules.window.keepEvents();
        return after == head
                || position.log()
                        .hasSince(
                                after + 1,
                                amongNewest
                                        ? 0
                                        : rules.clock.millis()
                                                - rules.window.keepFor().toMillis());
    }
}
