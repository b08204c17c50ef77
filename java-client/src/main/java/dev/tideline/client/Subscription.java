package dev.tideline.client;

import dev.tideline.v1.Event;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.ListMembersRequest;
import dev.tideline.v1.ListMembersResponse;
import dev.tideline.v1.SubscribeRequest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Keeps a {@link MemberState} current on a thread of its own, through disconnections and resyncs. */
public final class Subscription implements AutoCloseable {
    /** Called on the subscription's thread, one call at a time. The stream waits for each. */
    @FunctionalInterface
    public interface Listener {
        /** Every frame but heartbeats and resyncs, once, after the state has taken it in. */
        void onEvent(Event event, MemberState state);

        /** At the start, and after each resync, when events were missed: reload whatever else is on show. */
        default void onSnapshot(MemberState state) {}

        /** The replay is over, after the start and after each reconnection. */
        default void onCaughtUp(MemberState state) {}
    }

    /**
     * What to receive.
     *
     * @param changes type patterns of the business events to receive
     * @param maxSilence when to take the connection for dead. Keep it above twice the server's heartbeat.
     */
    public record Options(List<String> changes, boolean skipPresence, Duration maxSilence) {
        public static final Options DEFAULT = new Options(List.of(), false, Duration.ofSeconds(60));

        public Options withChanges(String... patterns) {
            return new Options(List.of(patterns), skipPresence, maxSilence);
        }

        public Options withoutPresence() {
            return new Options(changes, true, maxSilence);
        }

        public Options withMaxSilence(Duration limit) {
            return new Options(changes, skipPresence, limit);
        }
    }

    private final TidelineClient client;
    private final Options options;
    private final Listener listener;
    private final RetryPolicy reconnects;
    private final Thread thread = new Thread(this::run, "tideline-subscription");
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile MemberState state;
    private volatile boolean closed;
    private Backoff backoff;

    private Subscription(TidelineClient client, Options options, Listener listener) {
        this.client = client;
        this.options = options;
        this.listener = listener;
        this.reconnects = client.retries().endless();
        this.backoff = new Backoff(reconnects);
        this.state = snapshot(client);
    }

    /** Returns once the first snapshot is taken, or throws what prevented it. */
    public static Subscription open(TidelineClient client, Options options, Listener listener) {
        Subscription subscription = new Subscription(client, options, listener);
        subscription.thread.start();
        return subscription;
    }

    /** A resync replaces the state, so ask again instead of keeping it. */
    public MemberState state() {
        return state;
    }

    /** Completes after {@link #close}, or fails with what ended the subscription: a refusal, or the listener. */
    public CompletableFuture<Void> ended() {
        return ended.copy();
    }

    /** Does not wait for a call to the listener that is under way. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }

    private void run() {
        try {
            listener.onSnapshot(state);
            for (boolean again = false; !closed; again = true) {
                try {
                    stream(again);
                } catch (ListenerFailure e) {
                    throw e.failure;
                } catch (TidelineException e) {
                    backoff.pauseOrThrow(asReconnectable(e));
                }
            }
        } catch (RuntimeException | Error e) {
            if (!closed) {
                ended.completeExceptionally(e);
            }
        }
        ended.complete(null);
    }

    private void stream(boolean reconnected) {
        SubscribeRequest request = SubscribeRequest.newBuilder()
                .setAfterSeq(state.seq())
                .setEpoch(state.epoch())
                .addAllChanges(options.changes())
                .setSkipPresence(options.skipPresence())
                .build();
        try (EventStream events = client.subscribe(request, options.maxSilence())) {
            while (!closed) {
                Event event = events.next();
                if (event.hasResync()) {
                    state = snapshot(client);
                    tell(() -> listener.onSnapshot(state));
                } else if (state.apply(event) && !event.hasHeartbeat()) {
                    backoff = new Backoff(reconnects);
                    tell(() -> listener.onEvent(event, state));
                } else if (event.getCaughtUp()) {
                    caughtUp(reconnected);
                }
            }
        }
    }

    private void caughtUp(boolean reconnected) {
        // Presence is not saved, so replay does not bring what changed during the gap.
        if (reconnected && !options.skipPresence()) {
            state.replacePresences(client.read(Query.GET_STATE, GetStateRequest.getDefaultInstance())
                    .getPresencesList());
        }
        backoff = new Backoff(reconnects);
        tell(() -> listener.onCaughtUp(state));
    }

    /** Later pages of members may be newer than the snapshot. The events in between only repeat what they show. */
    private static MemberState snapshot(TidelineClient client) {
        GetStateResponse.Builder snapshot =
                client.read(Query.GET_STATE, GetStateRequest.getDefaultInstance()).toBuilder();
        String pageToken = snapshot.getMembersPageToken();
        while (!pageToken.isEmpty()) {
            ListMembersResponse page = client.read(
                    Query.LIST_MEMBERS,
                    ListMembersRequest.newBuilder().setPageToken(pageToken).build());
            snapshot.addAllMembers(page.getMembersList());
            pageToken = page.getNextPageToken();
        }
        return new MemberState(snapshot.build());
    }

    /** A stream that fell behind, or found no room, is told so with no Retry-After. */
    private static TidelineException asReconnectable(TidelineException failure) {
        return failure.code() == ErrorCode.RESOURCE_EXHAUSTED && !failure.isTransient()
                ? new TidelineException(failure.code(), failure.reason(), Duration.ZERO, failure)
                : failure;
    }

    /** A listener's own call may fail as a stream does. Reconnecting would then skip the event that it missed. */
    private static void tell(Runnable call) {
        try {
            call.run();
        } catch (TidelineException e) {
            throw new ListenerFailure(e);
        }
    }

    private static final class ListenerFailure extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final TidelineException failure;

        ListenerFailure(TidelineException failure) {
            this.failure = failure;
        }
    }
}
