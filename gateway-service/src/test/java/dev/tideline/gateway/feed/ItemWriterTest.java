package dev.tideline.gateway.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.BlockStore;
import dev.tideline.gateway.store.ScratchStore;
import dev.tideline.transport.json.JsonBytes;
import dev.tideline.v1.Actor;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Audience.Kind;
import dev.tideline.v1.Envelope;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class ItemWriterTest extends ScratchStore {
    private static final JsonMapper JSON = new JsonMapper();
    private static final List<String> TEXTS =
            List.of("", "", "plain", "\"\\\n\0\37", "\u00e9\u2028\ud83c\udf0a", "j", "long ".repeat(60));

    /** Neighbours differ in one field, or only in their data, since the writer copies what they share. */
    @Property(tries = 40, seed = "1", shrinking = ShrinkingMode.OFF)
    void writesWhatAPlainRenderingDoes(@ForAll Random random) {
        Envelope.Builder event = Envelope.newBuilder()
                .setEpoch("0123456789abcdef")
                .setType("order.paid")
                .setSchemaVersion(1)
                .setOperation("events.publish")
                .setPlane("staff")
                .setOccurredAt("2027-01-01T00:00:00Z")
                .setDoor("api")
                .setActor(Actor.newBuilder().setKind("person"))
                .setPayload("{\"never\":\"shown\"}");
        List<Envelope> events = LongStream.rangeClosed(1, 150)
                .mapToObj(seq -> vary(event, random).setSeq(seq).build())
                .toList();
        BlockStore blocks = blocksOf(events, random);
        JsonBytes out = new JsonBytes(1);
        ItemWriter writer = new ItemWriter(out);

        for (Envelope expected : events) {
            int start = out.size();
            writer.write(blocks.block(Block.numberOf(expected.getSeq())), Block.slotOf(expected.getSeq()));
            assertThat(JSON.readTree(out.toBuffer().array(), start, out.size() - start)
                            .toString())
                    .isEqualTo(plainly(expected).toString());
        }
    }

    private static Envelope.Builder vary(Envelope.Builder event, Random random) {
        String text = text(random);
        switch (random.nextInt(14)) {
            case 0 -> event.setType(random.nextBoolean() ? "order.paid" : "message.created");
            case 1 -> event.setSchemaVersion(1 + (random.nextLong() >>> random.nextInt(12, 64)));
            case 2 -> event.getActorBuilder().setId(text);
            case 3 -> event.getActorBuilder().setClient(text);
            case 4 -> event.setRequestId(text);
            case 5 -> event.setAudience(Audience.newBuilder().setKind(Kind.KIND_PLATFORM));
            case 6 ->
                event.setAudience(
                        Audience.newBuilder().setKind(Kind.KIND_WORKSPACE).setWorkspaceId("w"));
            case 7 ->
                event.setAudience(Audience.newBuilder()
                        .setKind(Kind.KIND_BRAND)
                        .setWorkspaceId("w")
                        .setBrandId("b"));
            case 8 ->
                event.setAudience(Audience.newBuilder().setKind(Kind.KIND_SELF).setMemberId("al"));
            default -> {}
        }
        return event.clearObjectIds()
                .addAllObjectIds(Stream.generate(() -> text(random))
                        .limit(random.nextInt(3))
                        .toList())
                .clearChangedFields()
                .addAllChangedFields(Stream.generate(() -> text(random))
                        .limit(random.nextInt(3))
                        .toList());
    }

    private static String text(Random random) {
        return TEXTS.get(random.nextInt(TEXTS.size()));
    }

    private static ObjectNode plainly(Envelope event) {
        Audience audience = event.getAudience();
        ObjectNode item = JSON.createObjectNode()
                .put("id", "%s-%012x".formatted(event.getEpoch(), event.getSeq()))
                .put("object", "event")
                .put("type", event.getType())
                .put("schema_version", event.getSchemaVersion())
                .put("operation", event.getOperation())
                .put("plane", event.getPlane())
                .put("occurred_at", event.getOccurredAt());
        item.putObject("actor")
                .put("kind", event.getActor().getKind())
                .put("id", orNull(event.getActor().getId()))
                .put("client", orNull(event.getActor().getClient()));
        ObjectNode data = item.put("door", event.getDoor())
                .put(
                        "scope",
                        Map.of(Kind.KIND_WORKSPACE, "workspace", Kind.KIND_BRAND, "brand", Kind.KIND_SELF, "self")
                                .getOrDefault(audience.getKind(), "platform"))
                .put("brand_id", orNull(audience.getBrandId()))
                .put("workspace_id", orNull(audience.getWorkspaceId()))
                .putObject("data");
        event.getObjectIdsList().forEach(data.putArray("object_ids")::add);
        event.getChangedFieldsList().forEach(data.putArray("changed_fields")::add);
        return item.put("request_id", orNull(event.getRequestId()));
    }

    private static String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
