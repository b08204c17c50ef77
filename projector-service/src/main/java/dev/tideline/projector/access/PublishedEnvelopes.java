package dev.tideline.projector.access;

import dev.tideline.domain.wire.WireWriter;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.NewEvent;

/**
 * Encodes the envelopes of one Publish or Append without building them, as nothing applies them. What neighbours tend to share
 * comes first, which compresses well.
 */
public final class PublishedEnvelopes {
    private final Envelope usual;
    private final byte[] common;
    private final byte[] usualActor;
    private final WireWriter out = new WireWriter();

    /** {@code usual} holds what the operation's events have unless they say otherwise. */
    PublishedEnvelopes(Envelope usual) {
        this.usual = usual;
        common = Envelope.newBuilder()
                .setTenant(usual.getTenant())
                .setEpoch(usual.getEpoch())
                .setAtMs(usual.getAtMs())
                .setRequestId(usual.getRequestId())
                .build()
                .toByteArray();
        usualActor = usual.getActor().toByteArray();
    }

    SavedEvent encode(NewEvent event, byte[] audience, long seq) {
        out.clear()
                .raw(common)
                .string(Envelope.OPERATION_FIELD_NUMBER, given(event.getOperation(), usual.getOperation()))
                .string(Envelope.PLANE_FIELD_NUMBER, given(event.getPlane(), usual.getPlane()))
                .string(Envelope.DOOR_FIELD_NUMBER, given(event.getDoor(), usual.getDoor()))
                .varint(
                        Envelope.SCHEMA_VERSION_FIELD_NUMBER,
                        event.hasSchemaVersion() ? event.getSchemaVersion() : usual.getSchemaVersion())
                .bytes(
                        Envelope.ACTOR_FIELD_NUMBER,
                        event.hasActor() ? event.getActor().toByteArray() : usualActor)
                .bytes(Envelope.AUDIENCE_FIELD_NUMBER, audience)
                .string(Envelope.TYPE_FIELD_NUMBER, event.getType())
                .string(Envelope.OCCURRED_AT_FIELD_NUMBER, given(event.getOccurredAt(), usual.getOccurredAt()))
                .varint(Envelope.SEQ_FIELD_NUMBER, seq);
        for (int index = 0; index < event.getObjectIdsCount(); index++) {
            out.string(Envelope.OBJECT_IDS_FIELD_NUMBER, event.getObjectIds(index));
        }
        for (int index = 0; index < event.getChangedFieldsCount(); index++) {
            out.string(Envelope.CHANGED_FIELDS_FIELD_NUMBER, event.getChangedFields(index));
        }
        int bulkOffset = out.size();
        if (!event.getPayload().isEmpty()) {
            out.string(Envelope.PAYLOAD_FIELD_NUMBER, event.getPayload());
        }
        if (event.getMetadataCount() > 0) {
            out.raw(Envelope.newBuilder()
                    .putAllMetadata(event.getMetadataMap())
                    .build()
                    .toByteArray());
        }
        return new SavedEvent(usual, seq, event.getType(), out.toArray(), bulkOffset);
    }

    /** An event's field, or the operation's if the event left it out. */
    public static String given(String value, String otherwise) {
        return value.isEmpty() ? otherwise : value;
    }
}
