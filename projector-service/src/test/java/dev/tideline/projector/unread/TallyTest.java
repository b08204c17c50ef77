package dev.tideline.projector.unread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.store.SortedBytes;
import dev.tideline.storage.Key;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Random;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class TallyTest {
    /** Each run starts just below the seq at which one more level of the tree comes into play. */
    @Property(tries = 40, seed = "1", shrinking = ShrinkingMode.OFF)
    void countsAsAPlainSetDoes(@ForAll Random random) {
        Overlay overlay = new Overlay(SortedBytes.cached());
        TenantState state = new TenantState(Snapshot.uncharged(overlay), Key.ROOT);
        Edit edit = new Edit(overlay, state);
        Tally tally = new Tally(state, "al");
        NavigableSet<Long> seqs = new TreeSet<>();
        int stride = 1 << random.nextInt(14);
        long first = Math.max(1, (1L << (8 * (1 + random.nextInt(5)))) - 80L * stride);
        long head = first;
        for (int step = 0; step < 500; step++) {
            head += 1 + random.nextInt(stride);
            Long removed = random.nextInt(5) == 0 ? seqs.ceiling(random.nextLong(first, head)) : null;
            // An edit can add a mention to an old message.
            long added = random.nextInt(5) == 0 ? random.nextLong(first, head) : head;
            if (removed != null) {
                seqs.remove(removed);
                tally.remove(edit, removed);
            } else if (seqs.add(added)) {
                tally.add(edit, added);
            }
            new Tally(state, "ali").add(edit, head);

            long anywhere = random.nextLong(first, head);
            long present = Objects.requireNonNullElse(seqs.floor(anywhere), head);
            for (long after : List.of(0L, anywhere, present - 1, present, head)) {
                assertThat(tally.countAfter(after))
                        .isEqualTo(seqs.tailSet(after, false).size());
            }
        }
    }
}
