package dev.tideline.gateway.log;

import dev.tideline.domain.failure.Refusal;
import dev.tideline.gateway.rows.Route;
import dev.tideline.gateway.view.Selection;
import dev.tideline.gateway.view.SharedAccess;
import org.jspecify.annotations.Nullable;

/** An open stream's or long poll's entry among a tenant's watchers. Its state is guarded by {@link Watchers}' lock. */
public final class Watch {
    /** The first pending seq when nothing is pending. */
    public static final long NOTHING = Long.MAX_VALUE;

    private final Watchers watchers;
    private final Selection selection;
    private final Listener listener;
    private long firstPending = NOTHING;
    private @Nullable Refusal ending;

    /** Null for staff who are not members. */
    SharedAccess.@Nullable Seat seat;

    /** Called on the tailer's thread, so each method must only hand the work on. */
    public interface Listener {
        /** There are new events, or the watch has ended. */
        void wake();

        default void signal(EphemeralEvent signal) {}
    }

    /** What has happened since the last look: nothing before {@code firstPending} and after that look is selected. */
    public record News(
            long head, long firstPending, @Nullable Refusal ending) {}

    Watch(Watchers watchers, Selection selection, Listener listener) {
        this.watchers = watchers;
        this.selection = selection;
        this.listener = listener;
    }

    public News look() {
        synchronized (watchers) {
            News news = new News(watchers.head(), firstPending, ending);
            firstPending = NOTHING;
            return news;
        }
    }

    public void cancel() {
        watchers.remove(this);
    }

    Selection selection() {
        return selection;
    }

    Listener listener() {
        return listener;
    }

    /** Takes note of a new event, and tells whether that calls for a wake. A change of its grants always does. */
    boolean notice(Route route, long seq) {
        return firstPending == NOTHING
                && (changesGrants(route) || selection.selectsFrom(route) <= seq)
                && pendFrom(seq);
    }

    /** Tells whether that calls for a wake. */
    boolean pendFrom(long seq) {
        boolean idle = firstPending == NOTHING;
        firstPending = Math.min(firstPending, seq);
        return idle;
    }

    /** Ends the watch if the event does, and tells whether it did. */
    boolean endBy(Route route) {
        Refusal reason = selection.view().endingBy(route);
        if (reason != null) {
            end(reason);
        }
        return reason != null;
    }

    void end(Refusal reason) {
        if (ending == null) {
            ending = reason;
        }
    }

    private boolean changesGrants(Route route) {
        return (route.hasGranted() || route.hasRevoked())
                && selection.view().subject().equals(route.getAudience().getMemberId());
    }
}
