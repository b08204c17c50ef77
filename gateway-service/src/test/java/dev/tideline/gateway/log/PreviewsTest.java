package dev.tideline.gateway.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tideline.gateway.store.EncodedEnvelope;
import dev.tideline.internal.Preview;
import dev.tideline.kafka.LocalRelay;
import dev.tideline.kafka.Relay;
import dev.tideline.kafka.Topics;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PreviewsTest {
    private static final String NEXT_LIFE = "bbbbbbbbbb000000";

    @AutoClose
    private final ScratchLog log = ScratchLog.serving();

    private final Relay relay = new LocalRelay();

    @Test
    void aPreviewIsShownAtOnceAndOneThatCameEarlyOnceTheTailerHasCaughtUp() {
        Previews previews = new Previews(log.local, relay);
        try (previews) {
            log.append(1, 1);
            send(2, 3);
            send(6, 7);
            send(4, 4);
            await().until(() -> log.tenant().head() == 4);

            log.append(2, 5);
            await().until(() -> log.tenant().head() == 7);
        }
        assertThat(log.tenant().floor()).isEqualTo(1);
    }

    /** Previews come twice, in part or not at all, and from a projector that stalled lives ago. */
    @Property(tries = 60, seed = "1", shrinking = ShrinkingMode.OFF)
    void whateverThePreviewsDoTheLogOnlyMovesOnThroughTheTrueHistory(@ForAll Random random) throws IOException {
        List<Envelope> history = new ArrayList<>(
                LongStream.rangeClosed(1, 30).mapToObj(ScratchLog::event).toList());
        history.add(ScratchLog.event(31).toBuilder()
                .setType("tenant.deleted")
                .setErasure(Erasure.newBuilder().setWholeTenant(true))
                .build());
        LongStream.rangeClosed(1, 40)
                .forEach(seq -> history.add(
                        ScratchLog.event(seq).toBuilder().setEpoch(NEXT_LIFE).build()));

        try (ScratchLog own = ScratchLog.serving()) {
            int shown = 0;
            for (int committed = 0; committed < history.size(); ) {
                int from = random.nextInt(3) == 0 ? committed : random.nextInt(history.size());
                List<Envelope> run = history.subList(from, Math.min(history.size(), from + 1 + random.nextInt(12)));
                if (from == committed && random.nextBoolean()) {
                    own.append(run);
                    committed += run.size();
                } else {
                    var unused = own.partition.extend(run.stream()
                            .map(event -> EncodedEnvelope.of(event.toByteArray()))
                            .toList());
                }
                TenantLog tenant = own.tenant();
                int now = tenant == null
                        ? 0
                        : (int) tenant.head() + (tenant.epoch().equals(NEXT_LIFE) ? 31 : 0);
                // A deleted tenant's log is closed before it reaches the deletion, or at it.
                assertThat(now).isGreaterThanOrEqualTo(Math.max(shown, committed));
                if (tenant != null) {
                    assertThat(tenant.row().getDeleted()).isEqualTo(now == 31);
                    assertThat(now == 31 || tenant.floor() == 1).isTrue();
                }
                shown = now;
            }
            assertThat(own.tenant().blocks().block(0).route(40)).isNotNull();
        }
    }

    private void send(long first, long last) {
        Preview.Builder preview = Preview.newBuilder();
        LongStream.rangeClosed(first, last)
                .forEach(seq -> preview.addEvents(ScratchLog.event(seq).toByteString()));
        relay.send(Topics.PREVIEWS, 0, "", preview.build().toByteArray());
    }
}
