package dev.tideline.ingest.append;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class FairQueueTest {
    private static final int WEIGHT = waiting("a", 0).weight();

    @Example
    void aLateTenantIsNotKeptBehindAFlood() {
        FairQueue queue = new FairQueue(Long.MAX_VALUE, Long.MAX_VALUE);
        fill(queue, "a", 100);
        fill(queue, "b", 2);

        assertThat(queue.take(5 * WEIGHT)).map(PendingOperation::tenant).containsExactly("a", "b", "a", "b", "a");
    }

    @Example
    void aTenantAtItsBoundIsRefusedUntilSomeIsTaken() {
        FairQueue queue = new FairQueue(3L * WEIGHT, 100L * WEIGHT);

        assertThat(fill(queue, "a", 10)).isEqualTo(3);
        assertThat(fill(queue, "b", 10)).isEqualTo(3);
        assertThat(queue.take(1)).hasSize(1);
        assertThat(fill(queue, "a", 10)).isEqualTo(1);
    }

    @Example
    void theLastQuarterIsForTenantsWithNothingWaiting() {
        FairQueue queue = new FairQueue(100L * WEIGHT, 8L * WEIGHT);

        assertThat(Stream.of("a", "b", "c", "d").map(tenant -> fill(queue, tenant, 10)))
                .containsExactly(6, 1, 1, 0);
    }

    @Property(tries = 100, seed = "1", shrinking = ShrinkingMode.OFF)
    void whatIsAcceptedComesOutOnceAndInItsTenantsOrder(@ForAll Random random) {
        FairQueue queue = new FairQueue(10L * WEIGHT, 30L * WEIGHT);
        List<PendingOperation> accepted = new ArrayList<>();
        List<PendingOperation> taken = new ArrayList<>();
        for (int step = 0; step < 200; step++) {
            PendingOperation next = waiting("t" + random.nextInt(5), step);
            if (queue.offer(next)) {
                accepted.add(next);
            }
            if (random.nextInt(8) == 0) {
                taken.addAll(queue.take(random.nextInt(12 * WEIGHT)));
            }
        }
        taken.addAll(queue.take(Integer.MAX_VALUE));

        assertThat(queue.weight()).isZero();
        assertThat(byTenant(taken)).isEqualTo(byTenant(accepted));
    }

    private static Map<String, List<PendingOperation>> byTenant(List<PendingOperation> operations) {
        return operations.stream().collect(Collectors.groupingBy(PendingOperation::tenant));
    }

    private static int fill(FairQueue queue, String tenant, int count) {
        return (int) IntStream.range(0, count)
                .filter(index -> queue.offer(waiting(tenant, index)))
                .count();
    }

    private static PendingOperation waiting(String tenant, int number) {
        return new PendingOperation(tenant, ByteString.copyFromUtf8("%03d".formatted(number)), 0, null);
    }
}
