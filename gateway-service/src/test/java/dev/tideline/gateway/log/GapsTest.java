package dev.tideline.gateway.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.gateway.store.ScratchStore;
import dev.tideline.storage.Key;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class GapsTest extends ScratchStore {
    @Property(tries = 100, seed = "1", shrinking = ShrinkingMode.OFF)
    void actAsTheSetOfMissingSeqsAcrossReloads(@ForAll Random random) {
        Key space = newSpace();
        NavigableSet<Long> missing = new TreeSet<>();
        for (long head = 0; head < 60; ) {
            Gaps gaps = new Gaps(space);
            gaps.load(store);
            long first = head + 1;
            long arrived = first + random.nextInt(4);
            store.write(batch -> {
                gaps.add(batch, first, arrived - 1);
                LongStream.range(first, arrived).forEach(missing::add);
                random.longs(3, 1, arrived + 1)
                        .forEach(seq -> assertThat(gaps.fill(batch, seq)).isEqualTo(missing.remove(seq)));
                if (random.nextInt(10) == 0) {
                    long firstKept = random.nextLong(1, arrived + 1);
                    gaps.cutBefore(batch, firstKept);
                    LongStream.range(1, firstKept).forEach(missing::add);
                }
            });
            assertThat(gaps.floor()).isEqualTo(missing.isEmpty() ? 1 : missing.last() + 1);
            head = arrived;
        }
    }
}
