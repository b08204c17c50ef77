package dev.tideline.bench.systems;

import dev.tideline.v1.Actor;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.PublishRequest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The events that every system is given: 300 bytes of JSON each, with a type, time and actor of their own, and random enough not to compress to nothing. */
public final class Events {
    public static final String WORKSPACE = "0b5f1c1e-6a0e-4d55-9a55-3f1f4c1d0001";
    public static final String BRAND = "0b5f1c1e-6a0e-4d55-9a55-3f1f4c1d0002";
    static final int BYTES = 300;

    private static final List<String> TYPES = List.of(
            "order.placed",
            "order.updated",
            "order.paid",
            "parcel.sent",
            "stock.counted",
            "price.changed",
            "review.posted");
    private static final List<NewEvent> EVENTS =
            IntStream.range(0, 1024).mapToObj(Events::create).toList();
    private static final List<String> JSON = EVENTS.stream().map(Encoding::json).toList();

    private Events() {}

    public static PublishRequest batch(int first, int count) {
        PublishRequest.Builder request = PublishRequest.newBuilder();
        IntStream.range(first, first + count).forEach(i -> request.addEvents(EVENTS.get(i % EVENTS.size())));
        return request.build();
    }

    /** No two neighbours share a type, a scope, a time or an actor, and the payloads have many fields. */
    public static PublishRequest variedBatch(int seed, int count) {
        SplittableRandom random = new SplittableRandom(seed);
        PublishRequest.Builder request = PublishRequest.newBuilder();
        for (int i = 0; i < count; i++) {
            NewEvent.Builder event = request.addEventsBuilder()
                    .setType("kind" + i % 7 + ".changed")
                    .setOccurredAt(Instant.ofEpochMilli(random.nextLong(1_700_000_000_000L, 1_800_000_000_000L))
                            .toString())
                    .addObjectIds(new UUID(random.nextLong(), random.nextLong()).toString())
                    .addAllChangedFields(List.of("status", "total"))
                    .setPayload(IntStream.range(0, 10)
                            .mapToObj(field -> "\"field" + field + "\":" + random.nextInt())
                            .collect(Collectors.joining(",", "{", "}")));
            event.getActorBuilder().setKind("person").setId("user-" + random.nextInt(10_000));
            if (i % 2 == 0) {
                event.setBrandId(BRAND);
            } else {
                event.setWorkspaceId(WORKSPACE);
            }
        }
        return request.build();
    }

    public static String letters(int seed, int length) {
        return new SplittableRandom(seed)
                .ints(length, 'a', 'z' + 1)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    /** One of an object's events. No two have the same payload, so that neighbours in a store do not compress each other away. */
    static NewEvent about(String objectId, SplittableRandom random) {
        NewEvent model = EVENTS.get(random.nextInt(EVENTS.size()));
        byte[] noise = new byte[(model.getPayload().length() - "{\"note\":\"\"}".length()) / 2];
        random.nextBytes(noise);
        return model.toBuilder()
                .setObjectIds(0, objectId)
                .setPayload("{\"note\":\"" + HexFormat.of().formatHex(noise) + "\"}")
                .build();
    }

    static String json(int number) {
        return JSON.get(number % JSON.size());
    }

    private static NewEvent create(int number) {
        SplittableRandom random = new SplittableRandom(number);
        NewEvent.Builder event = NewEvent.newBuilder()
                .setType(TYPES.get(random.nextInt(TYPES.size())))
                .setOccurredAt(Instant.ofEpochMilli(random.nextLong(1_700_000_000_000L, 1_800_000_000_000L))
                        .toString())
                .setActor(Actor.newBuilder().setKind("person").setId("user-" + random.nextInt(10_000)))
                .setBrandId(BRAND)
                .addObjectIds("order-" + letters(-number, 12))
                .addChangedFields("note")
                .setPayload("{\"note\":\"\"}");
        int room = BYTES - Encoding.json(event.build()).length();
        return event.setPayload("{\"note\":\"" + letters(number, room) + "\"}").build();
    }
}
