package dev.tideline.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tideline.v1.Actor;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Change;
import dev.tideline.v1.ChangeData;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Event;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class EntryMakerTest {
    private static final Envelope EVENT = Envelope.newBuilder()
            .setTenant("acme")
            .setEpoch("0123456789abcdef")
            .setSeq(300)
            .setAtMs(1_800_000_000_000L)
            .setType("order.paid")
            .setSchemaVersion(2)
            .setOperation("orders.pay")
            .setPlane("staff")
            .setOccurredAt("2027-01-01T00:00:00Z")
            .setActor(Actor.newBuilder().setKind("person").setId("al"))
            .setDoor("api")
            .setRequestId("r-1")
            .setAudience(Audience.newBuilder()
                    .setKind(Audience.Kind.KIND_BRAND)
                    .setWorkspaceId("w")
                    .setBrandId("b"))
            .addAllObjectIds(List.of("o-1", "", "o-3"))
            .addChangedFields("total")
            .setPayload("{\"never\":\"shown\"}")
            .build();
    private static final Change ITEM = Change.newBuilder()
            .setId("0123456789abcdef-00000000012c")
            .setObject("event")
            .setType("order.paid")
            .setSchemaVersion(2)
            .setOperation("orders.pay")
            .setPlane("staff")
            .setOccurredAt("2027-01-01T00:00:00Z")
            .setActor(EVENT.getActor())
            .setDoor("api")
            .setScope("brand")
            .setBrandId("b")
            .setWorkspaceId("w")
            .setData(ChangeData.newBuilder()
                    .addAllObjectIds(EVENT.getObjectIdsList())
                    .addChangedFields("total"))
            .setRequestId("r-1")
            .build();

    @Property(tries = 50, seed = "1", shrinking = ShrinkingMode.OFF)
    void aFrameIsWhatProtobufWouldWriteWhateverTheOrderOfTheEnvelopesFields(@ForAll Random random) {
        List<ByteString> fields = new ArrayList<>();
        EVENT.getAllFields()
                .forEach((field, value) -> fields.add(
                        Envelope.newBuilder().setField(field, value).build().toByteString()));
        Collections.shuffle(fields, random);

        Entry entry = new EntryMaker()
                .make(EncodedEnvelope.of(ByteString.copyFrom(fields).toByteArray()));

        assertThat(entry.lead().concat(entry.item())).isEqualTo(frameOf(ITEM));
    }

    @Example
    void aNewEpochRenamesTheItemInItsFrame() {
        Entry entry = new EntryMaker()
                .make(EncodedEnvelope.of(EVENT.toByteArray()))
                .inEpoch(ByteString.copyFromUtf8("0123456789vvvvvv"));

        assertThat(entry.lead().concat(entry.item()))
                .isEqualTo(frameOf(
                        ITEM.toBuilder().setId("0123456789vvvvvv-00000000012c").build()));
    }

    private static ByteString frameOf(Change item) {
        return Entry.frameOf(Event.newBuilder()
                .setSeq(EVENT.getSeq())
                .setAtMs(EVENT.getAtMs())
                .setChange(item)
                .build());
    }
}
