package dev.tideline.gateway.store;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.tideline.domain.event.EventId;
import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.wire.WireWriter;
import dev.tideline.gateway.rows.Route;
import dev.tideline.transport.rpc.Frames;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Change;
import dev.tideline.v1.ChangeData;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Event;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns envelopes into entries. Only Tideline's own events are decoded, and events share a route where they can. */
public final class EntryMaker {
    private static final byte[] OBJECT =
            Change.newBuilder().setObject("event").build().toByteArray();

    private final WireWriter out = new WireWriter();
    private final WireWriter data = new WireWriter();
    private @Nullable Source previous;

    /** The latest source of each type. */
    private final Map<String, Source> byType = new HashMap<>();

    /** What follows from an event's type and audience. {@code scope} is those fields of its item. */
    private record Source(EncodedEnvelope event, @Nullable OwnType type, Route route, ByteString scope) {}

    public Entry make(EncodedEnvelope event) {
        Source source = sourceOf(event);
        ByteString item = itemOf(event, source.scope());
        long atMs = event.atMs();
        OwnType type = source.type();
        if (type == null) {
            return new Entry(source.route(), event.seq(), atMs, changeLead(event.seq(), atMs, item), item);
        }
        Envelope envelope = event.decode();
        Event.Builder frame = OwnEvents.withKind(Event.newBuilder(), type, envelope);
        Route route = OwnEvents.withEffect(source.route().toBuilder(), type, envelope)
                .setBusiness(frame.hasChange())
                .build();
        if (!route.equals(source.route())) {
            previous = new Source(event, type, route, source.scope());
        }
        ByteString lead = frame.hasChange()
                ? changeLead(event.seq(), atMs, item)
                : Entry.frameOf(frame.setSeq(event.seq()).setAtMs(atMs).build());
        return new Entry(requireNonNull(previous).route(), event.seq(), atMs, lead, item);
    }

    private Source sourceOf(EncodedEnvelope event) {
        if (previous == null || !event.agreesWith(previous.event(), Envelope.TYPE_FIELD_NUMBER)) {
            previous = byType.get(event.string(Envelope.TYPE_FIELD_NUMBER));
        }
        if (previous == null || !event.agreesWith(previous.event(), Envelope.AUDIENCE_FIELD_NUMBER)) {
            String type = event.string(Envelope.TYPE_FIELD_NUMBER);
            Audience audience = event.audience();
            Route route = Route.newBuilder()
                    .setAudience(audience)
                    .setType(type)
                    .setBusiness(true)
                    .build();
            Change scope = Change.newBuilder()
                    .setScope(scopeOf(audience))
                    .setBrandId(audience.getBrandId())
                    .setWorkspaceId(audience.getWorkspaceId())
                    .build();
            previous = new Source(event, OwnType.of(type), route, scope.toByteString());
            byType.put(type, previous);
        }
        return previous;
    }

    /** The fields go in the order of their numbers, which {@code ItemWriter} relies on. */
    private ByteString itemOf(EncodedEnvelope event, ByteString scope) {
        out.clear()
                .bytes(Change.ID_FIELD_NUMBER, new EventId(event.epoch(), event.seq()).toBytes())
                .raw(OBJECT);
        event.copy(Envelope.TYPE_FIELD_NUMBER, out, Change.TYPE_FIELD_NUMBER);
        out.varint(Change.SCHEMA_VERSION_FIELD_NUMBER, event.number(Envelope.SCHEMA_VERSION_FIELD_NUMBER));
        event.copy(Envelope.OPERATION_FIELD_NUMBER, out, Change.OPERATION_FIELD_NUMBER);
        event.copy(Envelope.PLANE_FIELD_NUMBER, out, Change.PLANE_FIELD_NUMBER);
        event.copy(Envelope.OCCURRED_AT_FIELD_NUMBER, out, Change.OCCURRED_AT_FIELD_NUMBER);
        event.copy(Envelope.ACTOR_FIELD_NUMBER, out, Change.ACTOR_FIELD_NUMBER);
        event.copy(Envelope.DOOR_FIELD_NUMBER, out, Change.DOOR_FIELD_NUMBER);
        event.copy(Envelope.OBJECT_IDS_FIELD_NUMBER, data.clear(), ChangeData.OBJECT_IDS_FIELD_NUMBER);
        event.copy(Envelope.CHANGED_FIELDS_FIELD_NUMBER, data, ChangeData.CHANGED_FIELDS_FIELD_NUMBER);
        out.raw(scope).message(Change.DATA_FIELD_NUMBER, data);
        event.copy(Envelope.REQUEST_ID_FIELD_NUMBER, out, Change.REQUEST_ID_FIELD_NUMBER);
        return out.toByteString();
    }

    private ByteString changeLead(long seq, long atMs, ByteString item) {
        byte[] start = out.clear()
                .varint(Event.SEQ_FIELD_NUMBER, seq)
                .varint(Event.AT_MS_FIELD_NUMBER, atMs)
                .open(Event.CHANGE_FIELD_NUMBER, item.size())
                .toArray();
        return UnsafeByteOperations.unsafeWrap(Frames.begin(0, start, item.size()));
    }

    private static String scopeOf(Audience audience) {
        return switch (audience.getKind()) {
            case KIND_BRAND -> "brand";
            case KIND_WORKSPACE -> "workspace";
            default -> audience.getMemberId().isEmpty() ? "platform" : "self";
        };
    }
}
