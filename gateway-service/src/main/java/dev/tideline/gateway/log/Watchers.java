package dev.tideline.gateway.log;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.gateway.rows.Route;
import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.BlockStore;
import dev.tideline.gateway.store.Entry;
import dev.tideline.gateway.view.Access;
import dev.tideline.gateway.view.ReaderView;
import dev.tideline.gateway.view.Selection;
import dev.tideline.gateway.view.SharedAccess;
import dev.tideline.internal.Caller;
import dev.tideline.transport.capacity.SharedBudget;
import dev.tideline.v1.Audience;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A tenant's open readers, so that an event wakes only its audience. The head moves under the same lock as their access. */
public final class Watchers {
    /** Past this many in one batch, the tailer wakes everyone, and each reader looks for itself in its tenant's turn. */
    private static final int MAX_NOTICES = 100_000;

    private final Set<Watch> all = new LinkedHashSet<>();
    private final Set<Watch> staff = new LinkedHashSet<>();
    private final Map<String, Set<Watch>> bySubject = new HashMap<>();
    private final BlockStore blocks;
    private final SharedBudget.Lease memory;
    private SharedAccess access = new SharedAccess();
    private int notices;
    private volatile long head;
    private boolean closed;

    Watchers(BlockStore blocks, long head, SharedBudget.Lease memory) {
        this.blocks = blocks;
        this.head = head;
        this.memory = memory;
    }

    long head() {
        return head;
    }

    /** Starts a watch whose view is as of {@code viewSeq}, and brings that view up to the head. */
    public synchronized Watch add(Selection selection, long viewSeq, Watch.Listener listener) {
        Watch watch = new Watch(this, selection, listener);
        List<SharedAccess.Change> missed = closed ? null : changesAfter(viewSeq);
        if (missed == null) {
            watch.end(Code.UNAVAILABLE.because("the gateway's log moved on while the call began: retry"));
            return watch;
        }
        ReaderView view = selection.view();
        missed.forEach(change -> watch.endBy(change.route()));
        if (view.memberNumber() != 0) {
            watch.seat = access.enter(view, missed);
        }
        if (viewSeq < head) {
            watch.pendFrom(viewSeq + 1);
        }
        all.add(watch);
        bySubject.computeIfAbsent(view.subject(), absent -> new HashSet<>(2)).add(watch);
        if (view.isStaff() && !selection.types().patterns().isEmpty()) {
            staff.add(watch);
        }
        if (!memory.grow(access.bytes())) {
            watch.end(noRoom());
            remove(watch);
        }
        return watch;
    }

    /** Completes, perhaps on the tailer's thread, once there may be something for a long poll whose view is as of a seq. */
    public Mono<Void> news(Selection selection, long viewSeq) {
        return Mono.create(sink -> {
            Watch watch = add(selection, viewSeq, sink::success);
            sink.onDispose(watch::cancel);
            Watch.News news = watch.look();
            if (news.firstPending() != Watch.NOTHING || news.ending() != null) {
                sink.success();
            }
        });
    }

    public synchronized int size() {
        return all.size();
    }

    /** Offers a signal to those who see its audience, and did at the given seq. Returns how many they are. */
    public int signal(Audience audience, long seq, EphemeralEvent signal) {
        List<Watch> seers = new ArrayList<>();
        synchronized (this) {
            forEachIn(audience, watch -> {
                if (watch.selection().view().seesFrom(audience) <= seq) {
                    seers.add(watch);
                }
            });
        }
        seers.forEach(watch -> watch.listener().signal(signal));
        return seers.size();
    }

    /** Makes stored entries, in seq order, visible. */
    void publish(List<Entry> entries, long newHead) {
        List<Watch> woken = new ArrayList<>();
        synchronized (this) {
            if (!all.isEmpty()) {
                List<Entry> fresh =
                        entries.stream().filter(entry -> entry.seq() > head).toList();
                if (fresh.size() == newHead - head) {
                    notice(fresh, woken);
                } else {
                    // What is missing may have changed someone's access.
                    woken.addAll(dropAll(caller -> Code.UNAVAILABLE.because("the gateway's log has a gap: reconnect")));
                }
            }
            head = newHead;
        }
        woken.forEach(watch -> watch.listener().wake());
    }

    /** Ends every watch, each for the reason that its caller should hear. */
    void endAll(Function<Caller, Refusal> reason) {
        dropAll(reason).forEach(watch -> watch.listener().wake());
    }

    /** Ends every watch, and any that starts later. */
    void close(Function<Caller, Refusal> reason) {
        synchronized (this) {
            closed = true;
        }
        endAll(reason);
    }

    synchronized void remove(Watch watch) {
        if (all.remove(watch)) {
            staff.remove(watch);
            bySubject.computeIfPresent(
                    watch.selection().view().subject(),
                    (subject, own) -> own.remove(watch) && own.isEmpty() ? null : own);
            if (all.isEmpty()) {
                access = new SharedAccess();
            } else if (watch.seat != null) {
                access.leave(watch.seat);
            }
            memory.set(access.bytes());
        }
    }

    private synchronized List<Watch> dropAll(Function<Caller, Refusal> reason) {
        List<Watch> ended = List.copyOf(all);
        ended.forEach(watch -> watch.end(reason.apply(watch.selection().view().caller())));
        all.clear();
        staff.clear();
        bySubject.clear();
        access = new SharedAccess();
        memory.set(0);
        return ended;
    }

    /** Null if the log no longer has every event after the seq. */
    private @Nullable List<SharedAccess.Change> changesAfter(long viewSeq) {
        List<SharedAccess.Change> changes = new ArrayList<>();
        for (long seq = viewSeq + 1; seq <= head; ) {
            Block block = blocks.block(Block.numberOf(seq));
            do {
                Route route = block.route(Block.slotOf(seq));
                if (route == null) {
                    return null;
                }
                if (hasEffect(route)) {
                    changes.add(new SharedAccess.Change(route, seq));
                }
            } while (++seq <= head && Block.slotOf(seq) != 0);
        }
        return changes;
    }

    private void notice(List<Entry> entries, List<Watch> woken) {
        Set<Route> noticed = new HashSet<>();
        notices = 0;
        for (Entry entry : entries) {
            Route route = entry.route();
            if (hasEffect(route)) {
                access.apply(new SharedAccess.Change(route, entry.seq()));
                // A route that was hidden from someone may now be theirs.
                noticed.clear();
                ofSubject(ReaderView.subjectEndedBy(route)).stream()
                        .filter(watch -> watch.endBy(route))
                        .forEach(woken::add);
            }
            // A woken reader reads on to the head, so only the first event of a route needs noticing.
            if (notices < MAX_NOTICES && (hasEffect(route) || noticed.add(route))) {
                forEachIn(route.getAudience(), watch -> {
                    notices++;
                    if (watch.notice(route, entry.seq())) {
                        woken.add(watch);
                    }
                });
                if (notices >= MAX_NOTICES) {
                    all.stream().filter(watch -> watch.pendFrom(entry.seq())).forEach(woken::add);
                }
            }
        }
        if (!memory.grow(access.bytes())) {
            woken.addAll(dropAll(caller -> noRoom()));
        }
    }

    /** Those who may be in an audience. It only narrows the search: each reader's own rule decides. */
    private void forEachIn(Audience audience, Consumer<Watch> action) {
        Consumer<String> ofMember = subject -> ofSubject(subject).forEach(action);
        switch (audience.getKind()) {
            case KIND_EVERYONE -> all.forEach(action);
            case KIND_PLATFORM, KIND_WORKSPACE, KIND_BRAND, KIND_SELF -> {
                staff.forEach(action);
                access.forEachHolder(Access.Kind.WORKSPACE, audience.getWorkspaceId(), ofMember);
                access.forEachHolder(Access.Kind.BRAND, audience.getBrandId(), ofMember);
                ofMember.accept(audience.getMemberId());
            }
            case KIND_CHANNEL -> access.forEachHolder(Access.Kind.CHANNEL, audience.getChannelId(), ofMember);
            case KIND_CHANNEL_SUBSET, KIND_CHANNEL_LEAVERS -> access.forEachAmong(audience, ofMember);
            case KIND_UNSPECIFIED, UNRECOGNIZED -> {}
        }
    }

    private Set<Watch> ofSubject(String subject) {
        return bySubject.getOrDefault(subject, Set.of());
    }

    private static Refusal noRoom() {
        return Refusal.overloaded(
                "what the tenant's open readers see has outgrown its share of this server's memory", 5);
    }

    private static boolean hasEffect(Route route) {
        return route.getEffectCase() != Route.EffectCase.EFFECT_NOT_SET;
    }
}
