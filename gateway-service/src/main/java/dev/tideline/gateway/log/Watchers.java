package dev.tideline.gateway.log;

import dev.tideline.gateway.rows.Route;
import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.Entry;
import dev.tideline.gateway.store.Shelf;
import dev.tideline.gateway.view.Selection;
import dev.tideline.gateway.view.Terms;
import dev.tideline.internal.Caller;
import dev.tideline.runtime.failure.Code;
import dev.tideline.runtime.failure.Refusal;
import dev.tideline.v1.Audience;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A tenant's open readers by term, so that an event wakes only its audience. The head moves under the same lock as their views. */
public final class Watchers {
    private final Map<String, Set<Watch>> byTerm = new HashMap<>();
    private final Shelf shelf;
    private volatile long head;
    private @Nullable Refusal closedBecause;

    Watchers(Shelf shelf, long head) {
        this.shelf = shelf;
        this.head = head;
    }

    long head() {
        return head;
    }

    /** Starts a watch whose view is as of {@code viewSeq}, and brings that view up to the head. */
    public synchronized Watch add(Selection selection, long viewSeq, Watch.Listener listener) {
        Watch watch = new Watch(this, selection, viewSeq, listener);
        watch.terms().forEach(term -> enlist(term, watch));
        for (long seq = viewSeq + 1; seq <= head && closedBecause == null; ) {
            Block block = shelf.block(Block.numberOf(seq));
            do {
                Route route = block.route(Block.slotOf(seq));
                if (route == null) {
                    watch.ended(Code.UNAVAILABLE.because("the log moved on while the call began: retry"));
                    return watch;
                }
                watch.notice(route, seq++);
            } while (seq <= head && Block.slotOf(seq) != 0);
        }
        if (closedBecause != null) {
            watch.ended(closedBecause);
        }
        return watch;
    }

    public synchronized int size() {
        return everyone().size();
    }

    /** Offers a signal to those who see its audience, and did at the given seq. */
    public void signal(Audience audience, long seq, Passing signal) {
        List<Watch> seers;
        synchronized (this) {
            seers = Terms.ofAudience(audience).stream()
                    .flatMap(term -> byTerm.getOrDefault(term, Set.of()).stream())
                    .filter(watch -> watch.selection().view().seesFrom(audience) <= seq)
                    .toList();
        }
        seers.forEach(watch -> watch.listener().signal(signal));
    }

    /** Makes stored entries, in seq order, visible. */
    void publish(List<Entry> entries, long newHead) {
        List<Watch> woken = new ArrayList<>();
        synchronized (this) {
            Set<Route> noticed = new HashSet<>();
            for (int index = 0; index < entries.size() && !byTerm.isEmpty(); index++) {
                Entry entry = entries.get(index);
                boolean changesViews = entry.route().getEffectCase() != Route.EffectCase.EFFECT_NOT_SET;
                // A woken reader reads on to the head, so only the first event of a route needs noticing.
                if (entry.seq() > head && (changesViews || noticed.add(entry.route()))) {
                    notice(entry, changesViews, woken);
                }
            }
            head = newHead;
        }
        woken.forEach(watch -> watch.listener().wake());
    }

    /** Ends every watch, each for the reason that its caller should hear. */
    void endAll(Function<Caller, Refusal> reason) {
        List<Watch> ended;
        synchronized (this) {
            ended = List.copyOf(everyone());
            ended.forEach(
                    watch -> watch.ended(reason.apply(watch.selection().view().caller())));
        }
        ended.forEach(watch -> watch.listener().wake());
    }

    /** Ends every watch, and any that starts later. */
    void close(Function<Caller, Refusal> reason) {
        synchronized (this) {
            closedBecause = Code.UNAVAILABLE.because("the gateway is giving up this log: retry");
        }
        endAll(reason);
    }

    synchronized void remove(Watch watch) {
        watch.terms().forEach(term -> delist(term, watch));
    }

    void enlist(String term, Watch watch) {
        byTerm.computeIfAbsent(term, absent -> new LinkedHashSet<>()).add(watch);
    }

    void delist(String term, Watch watch) {
        Set<Watch> watches = byTerm.get(term);
        if (watches != null && watches.remove(watch) && watches.isEmpty()) {
            byTerm.remove(term);
        }
    }

    private void notice(Entry entry, boolean changesViews, List<Watch> woken) {
        for (String term : Terms.ofAudience(entry.route().getAudience())) {
            Set<Watch> watches = byTerm.getOrDefault(term, Set.of());
            for (Watch watch : changesViews ? List.copyOf(watches) : watches) {
                if (watch.notice(entry.route(), entry.seq())) {
                    woken.add(watch);
                }
            }
        }
    }

    private Set<Watch> everyone() {
        return byTerm.getOrDefault(Terms.EVERYONE, Set.of());
    }
}
