package dev.tideline.projector.history;

import static dev.tideline.projector.access.PublishedEnvelopes.given;

import com.google.protobuf.ByteString;
import dev.tideline.domain.wire.Wire;
import dev.tideline.domain.wire.WireReader;
import dev.tideline.projector.state.Audiences;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.StoredEvent;

/** An appended event as the store keeps it: encoded, and without its id, which changes with the epoch. */
final class StoredEvents {
    private StoredEvents() {}

    static StoredEvent of(Envelope usual, NewEvent event, Audience audience, long seq) {
        return StoredEvent.newBuilder()
                .setSeq(seq)
                .setType(event.getType())
                .setSchemaVersion(event.hasSchemaVersion() ? event.getSchemaVersion() : usual.getSchemaVersion())
                .setOperation(given(event.getOperation(), usual.getOperation()))
                .setOccurredAt(given(event.getOccurredAt(), usual.getOccurredAt()))
                .setAtMs(usual.getAtMs())
                .setActor(event.hasActor() ? event.getActor() : usual.getActor())
                .setDoor(given(event.getDoor(), usual.getDoor()))
                .setPlane(given(event.getPlane(), usual.getPlane()))
                .addAllObjectIds(event.getObjectIdsList())
                .addAllChangedFields(event.getChangedFieldsList())
                .setBrandId(audience.getBrandId())
                .setWorkspaceId(audience.getWorkspaceId())
                .setMemberId(audience.getMemberId())
                .setRequestId(usual.getRequestId())
                .setPayload(event.getPayload())
                .putAllMetadata(event.getMetadataMap())
                .build();
    }

    /** Without the payload and metadata, which come last and are not decoded. */
    static StoredEvent outline(ByteString event) {
        byte[] bytes = event.toByteArray();
        return Wire.decode(
                StoredEvent.parser(), bytes, 0, WireReader.offsetOf(bytes, 0, StoredEvent.PAYLOAD_FIELD_NUMBER));
    }

    static ByteString erased(StoredEvent outline) {
        return outline.toBuilder().setErased(true).build().toByteString();
    }

    /** Only the scope ids, as an encoded event of their own. */
    static ByteString scopeOf(ByteString event) {
        byte[] bytes = event.toByteArray();
        int from = WireReader.offsetOf(bytes, 0, StoredEvent.BRAND_ID_FIELD_NUMBER);
        return ByteString.copyFrom(
                bytes, from, WireReader.offsetOf(bytes, from, StoredEvent.MEMBER_ID_FIELD_NUMBER + 1) - from);
    }

    static Audience audience(ByteString event) {
        StoredEvent outline = outline(event);
        return Audiences.scope(outline.getWorkspaceId(), outline.getBrandId(), outline.getMemberId());
    }
}
