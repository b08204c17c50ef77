package dev.tideline.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.storage.Positions;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class PostingsTest extends ScratchStore {
    /** Several cached groups' worth, so that cursors leap between them and run out. */
    private static final int BLOCKS = 900_000;

    @Property(tries = 40, seed = "1", shrinking = ShrinkingMode.OFF)
    void seeksAsASortedSetDoes(@ForAll Random random) {
        Postings postings = new Postings(store, newSpace());
        NavigableSet<Long> blocks = new TreeSet<>();
        for (int batches = 1 << random.nextInt(7); batches > 0; batches--) {
            SortedMap<Long, Set<String>> added = new TreeMap<>();
            random.longs(4, 0, BLOCKS).forEach(block -> added.put(block, Set.of("term")));
            added.put(
                    (random.nextBoolean() ? 1024L * random.nextInt(1, 800) : 262_144L * random.nextInt(1, 4))
                            - random.nextInt(2),
                    Set.of("term"));
            long runStart = random.nextLong(BLOCKS - 40);
            LongStream.range(runStart, runStart + random.nextInt(40))
                    .forEach(block -> added.put(block, Set.of("term")));
            blocks.addAll(added.keySet());
            added.putIfAbsent(random.nextLong(BLOCKS), Set.of("terms"));
            store.write(batch -> postings.add(batch, added));
            // This caches some groups, which later batches must keep current.
            long sought = random.nextLong(BLOCKS);
            assertThat(postings.of("term", 1, BLOCKS).seek(sought))
                    .isEqualTo(Objects.requireNonNullElse(blocks.ceiling(sought), Positions.END));
        }
        long firstKept = random.nextBoolean() ? 0 : random.nextLong(BLOCKS / 2);
        postings.dropBefore(firstKept);

        Positions forwards = postings.of("term", 1, BLOCKS);
        Positions backwards = postings.of("term", -1, 0);
        int stride = 1024 << random.nextInt(8);
        for (long step = 0; firstKept + step < BLOCKS; step += random.nextInt(stride)) {
            assertThat(forwards.seek(firstKept + step))
                    .isEqualTo(Objects.requireNonNullElse(blocks.ceiling(firstKept + step), Positions.END));
            // Dropped blocks may still be listed.
            long earlier = Objects.requireNonNullElse(blocks.floor(BLOCKS - step), -1L);
            assertThat(Math.max(firstKept - 1, -backwards.seek(step - BLOCKS)))
                    .isEqualTo(Math.max(firstKept - 1, earlier));
        }
    }
}
