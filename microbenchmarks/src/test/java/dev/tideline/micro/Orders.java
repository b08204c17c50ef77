package dev.tideline.micro;

import dev.tideline.projector.state.Audiences;
import dev.tideline.v1.Actor;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.NewEvent;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Published events that differ in type, time and actor, as a shop's would. */
public final class Orders {
    public static final int COUNT = 64;
    public static final Audience BRAND = Audiences.scope(new UUID(1, 1).toString(), new UUID(2, 2).toString(), "");
    public static final Envelope USUAL = Envelope.newBuilder()
            .setTenant("acme")
            .setEpoch("0123456789abcdef")
            .setAtMs(1_800_000_000_000L)
            .setSchemaVersion(1)
            .setOperation("events.publish")
            .setPlane("staff")
            .setOccurredAt("2027-01-15T08:00:00Z")
            .setActor(Actor.newBuilder().setKind("token").setId("backend"))
            .setDoor("api")
            .setRequestId("5f0c1d2e3a4b6978")
            .build();

    private Orders() {}

    public static List<NewEvent> requests() {
        Random random = new Random(1);
        return Stream.generate(() -> NewEvent.newBuilder()
                        .setType("order." + List.of("placed", "paid", "shipped").get(random.nextInt(3)))
                        .setOccurredAt(Instant.ofEpochMilli(USUAL.getAtMs() - random.nextInt(100_000))
                                .toString())
                        .setActor(Actor.newBuilder().setKind("person").setId("user-" + random.nextInt(1000)))
                        .addObjectIds(new UUID(random.nextLong(), random.nextLong()).toString())
                        .addChangedFields("status")
                        .setPayload("{\"total\":" + random.nextInt(10_000) + "}")
                        .build())
                .limit(COUNT)
                .toList();
    }

    /** The plain way to make an envelope. */
    public static Envelope envelope(NewEvent event, long seq) {
        return USUAL.toBuilder()
                .setSeq(seq)
                .setType(event.getType())
                .setAudience(BRAND)
                .setOccurredAt(event.getOccurredAt())
                .setActor(event.getActor())
                .addAllObjectIds(event.getObjectIdsList())
                .addAllChangedFields(event.getChangedFieldsList())
                .setPayload(event.getPayload())
                .build();
    }

    /** If {@code alike}, they differ only in their ids, as one import's would. */
    public static List<Envelope> envelopes(boolean alike) {
        List<NewEvent> varied = requests();
        List<NewEvent> requests = varied.stream()
                .map(event -> alike
                        ? varied.get(0).toBuilder()
                                .setObjectIds(0, event.getObjectIds(0))
                                .build()
                        : event)
                .toList();
        return IntStream.range(0, COUNT)
                .mapToObj(index -> envelope(requests.get(index), index))
                .toList();
    }
}
