package dev.tideline.gateway.log;

import dev.tideline.gateway.rows.Route;
import dev.tideline.gateway.view.ReaderView;
import dev.tideline.gateway.view.Selection;
import dev.tideline.runtime.failure.Refusal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An open stream's or long poll's place among a tenant's watchers. Its state is guarded by {@link Watchers}' lock. */
public final class Watch implements ReaderView.Changes {
    /** The first pending seq when nothing is pending. */
    public static final long NOTHING = Long.MAX_VALUE;

    private final Watchers watchers;
    private final Selection selection;
    private final Listener listener;
    private final Set<String> terms;
    private final long viewSeq;
    private long firstPending = NOTHING;
    private @Nullable Refusal ending;

    /** Called on the tailer's thread, so each method must only hand the work on. */
    public interface Listener {
        /** There are new events, or the watch has ended. */
        void wake();

        default void signal(Passing signal) {}
    }

    /** What has happened since the last look: nothing before {@code firstPending} and after that look is selected. */
    public record News(
            long head, long firstPending, @Nullable Refusal ending) {}

    Watch(Watchers watchers, Selection selection, long viewSeq, Listener listener) {
        this.watchers = watchers;
        this.selection = selection;
        this.viewSeq = viewSeq;
        this.listener = listener;
        terms = selection.wakingTerms();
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

    Set<String> terms() {
        return terms;
    }

    Selection selection() {
        return selection;
    }

    Listener listener() {
        return listener;
    }

    /** Takes note of a new event, and tells whether that calls for a wake. */
    boolean notice(Route route, long seq) {
        boolean concerned = seq > viewSeq && selection.view().apply(route, seq, this);
        if (firstPending != NOTHING) {
            return concerned;
        }
        if (concerned || selection.selectsFrom(route) <= seq) {
            firstPending = seq;
        }
        return firstPending != NOTHING;
    }

    @Override
    public void gained(String term) {
        terms.add(term);
        watchers.enlist(term, this);
    }

    @Override
    public void lost(String term) {
        terms.remove(term);
        watchers.delist(term, this);
    }

    @Override
    public void ended(Refusal reason) {
        if (ending == null) {
            ending = reason;
        }
    }
}
