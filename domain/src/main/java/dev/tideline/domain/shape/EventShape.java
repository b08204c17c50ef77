package dev.tideline.domain.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.domain.event.Names;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Operation;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.PublishRequest;
import java.util.List;
import java.util.Map;

/** The shape of the events that are published or appended. */
public final class EventShape {
    public static final int MAX_EVENTS = 1000;
    static final int MAX_ID_LENGTH = 512;
    private static final int MAX_LIST = 1000;
    private static final int MAX_METADATA_ENTRIES = 32;
    private static final int MAX_METADATA_BYTES = 8 * 1024;
    private static final long MAX_SCHEMA_VERSION = (1L << 53) - 1;

    private EventShape() {}

    static PublishRequest canonical(PublishRequest request) {
        if (request.getEventsCount() == 0) {
            throw Refusal.invalid("events must hold at least one event");
        }
        return PublishRequest.newBuilder()
                .addAllEvents(canonical(request.getEventsList()))
                .build();
    }

    /** How many events an operation brings from outside. */
    public static int countIn(Operation operation) {
        AppendRequest append = operation.getAppend();
        return operation.getPublish().getEventsCount()
                + append.getEventsCount()
                + append.getPutRecordsCount()
                + append.getDeleteRecordsCount();
    }

    static List<NewEvent> canonical(List<NewEvent> events) {
        return Parts.map("events", events, MAX_EVENTS, EventShape::canonical);
    }

    /** The event with its UUIDs in lower case and its time in UTC. Refuses it if it is malformed. */
    public static NewEvent canonical(NewEvent event) {
        EventTypes.check(event.getType());
        if (event.hasSchemaVersion()
                && (event.getSchemaVersion() < 1 || event.getSchemaVersion() > MAX_SCHEMA_VERSION)) {
            throw Refusal.invalid("schema_version must be from 1 to " + MAX_SCHEMA_VERSION);
        }
        Names.checkLength("operation", event.getOperation(), Names.MAX_TYPE_LENGTH);
        checkList("object_ids", event.getObjectIdsList());
        checkList("changed_fields", event.getChangedFieldsList());
        if (!event.getPayload().isEmpty()) {
            JsonDocuments.check("payload", event.getPayload());
        }
        if (event.getMetadataCount() > 0) {
            checkMetadata(event.getMetadataMap());
        }
        checkAttribution(event);
        checkOneScope(event.getWorkspaceId(), event.getBrandId(), event.getMemberId());
        String workspaceId = Names.optionalUuid("workspace_id", event.getWorkspaceId());
        String brandId = Names.optionalUuid("brand_id", event.getBrandId());
        String occurredAt = event.getOccurredAt().isEmpty() ? "" : Times.inUtc("occurred_at", event.getOccurredAt());
        boolean unchanged = workspaceId.equals(event.getWorkspaceId())
                && brandId.equals(event.getBrandId())
                && occurredAt.equals(event.getOccurredAt());
        return unchanged
                ? event
                : event.toBuilder()
                        .setWorkspaceId(workspaceId)
                        .setBrandId(brandId)
                        .setOccurredAt(occurredAt)
                        .build();
    }

    static void checkOneScope(String workspaceId, String brandId, String memberId) {
        if ((workspaceId.isEmpty() ? 0 : 1) + (brandId.isEmpty() ? 0 : 1) + (memberId.isEmpty() ? 0 : 1) > 1) {
            throw Refusal.invalid("brand_id, workspace_id and member_id exclude each other: give at most one");
        }
        if (!memberId.isEmpty()) {
            Names.checkMemberId("member_id", memberId);
        }
    }

    private static void checkMetadata(Map<String, String> metadata) {
        Names.checkCount("metadata", metadata.size(), MAX_METADATA_ENTRIES);
        if (metadata.entrySet().stream()
                        .mapToInt(entry -> (entry.getKey() + entry.getValue()).getBytes(UTF_8).length)
                        .sum()
                > MAX_METADATA_BYTES) {
            throw Refusal.invalid("metadata is larger than the limit of 8 KiB, its names included");
        }
    }

    private static void checkAttribution(NewEvent event) {
        if (event.hasActor()) {
            Names.checkOneOf("actor.kind", event.getActor().getKind(), Names.ACTOR_KINDS);
            Names.checkLength("actor.id", event.getActor().getId(), MAX_ID_LENGTH);
            Names.checkLength("actor.client", event.getActor().getClient(), MAX_ID_LENGTH);
        }
        if (!event.getDoor().isEmpty()) {
            Names.checkOneOf("door", event.getDoor(), Names.DOORS);
        }
        if (!event.getPlane().isEmpty()) {
            Names.checkOneOf("plane", event.getPlane(), Names.PLANES);
        }
    }

    private static void checkList(String field, List<String> values) {
        Names.checkCount(field, values.size(), MAX_LIST);
        for (int index = 0; index < values.size(); index++) {
            Names.checkLength(field, values.get(index), MAX_ID_LENGTH);
        }
    }
}
