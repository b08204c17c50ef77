package dev.tideline.domain.shape;

import dev.tideline.domain.event.Names;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.Condition;
import dev.tideline.v1.Match;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.ReadEventsRequest;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The shape of an Append and of a ReadEvents. */
public final class HistoryShape {
    private static final int MAX_CONDITIONS = 20;
    private static final int MAX_MATCHES = 50;
    private static final int MAX_IDS_A_MATCH = 20;
    public static final int MAX_RECORDS = 100;
    private static final int MAX_IDS_AN_APPEND = 10_000;
    private static final int MAX_WAIT_SECONDS = 30;

    private HistoryShape() {}

    public static ReadEventsRequest canonical(ReadEventsRequest request) {
        Names.checkNotNegative("after_seq", request.getAfterSeq());
        Names.checkNotNegative("before_seq", request.getBeforeSeq());
        if (request.getWaitSeconds() < 0 || request.getWaitSeconds() > MAX_WAIT_SECONDS) {
            throw Refusal.invalid("wait_seconds must be from 0 to " + MAX_WAIT_SECONDS);
        }
        return request.toBuilder()
                .clearMatches()
                .addAllMatches(canonical(request.getMatchesList()))
                .build();
    }

    static AppendRequest canonical(AppendRequest request) {
        int records = request.getPutRecordsCount() + request.getDeleteRecordsCount();
        if (request.getEventsCount() + records == 0) {
            throw Refusal.invalid("events must hold at least one event, unless there are records");
        }
        Names.checkCount("put_records with delete_records", records, MAX_RECORDS);
        Names.checkCount(
                "object_ids, over all the events,",
                request.getEventsList().stream()
                        .mapToInt(NewEvent::getObjectIdsCount)
                        .sum(),
                MAX_IDS_AN_APPEND);
        Set<List<String>> named = new HashSet<>();
        return AppendRequest.newBuilder()
                .addAllEvents(EventShape.canonical(request.getEventsList()))
                .addAllConditions(
                        Parts.map("conditions", request.getConditionsList(), MAX_CONDITIONS, HistoryShape::canonical))
                .addAllPutRecords(Parts.map("put_records", request.getPutRecordsList(), MAX_RECORDS, put -> {
                    checkFirst(named, put.getEntity(), put.getId());
                    return RecordShape.canonical(put);
                }))
                .addAllDeleteRecords(
                        Parts.map("delete_records", request.getDeleteRecordsList(), MAX_RECORDS, delete -> {
                            checkFirst(named, delete.getEntity(), delete.getId());
                            return RecordShape.canonical(delete);
                        }))
                .setEpoch(request.getEpoch())
                .build();
    }

    private static Condition canonical(Condition condition) {
        Names.checkNotNegative("after_seq", condition.getAfterSeq());
        return Condition.newBuilder()
                .addAllMatches(canonical(condition.getMatchesList()))
                .setAfterSeq(condition.getAfterSeq())
                .build();
    }

    private static List<Match> canonical(List<Match> matches) {
        return Parts.map("matches", matches, MAX_MATCHES, HistoryShape::canonical);
    }

    private static Match canonical(Match match) {
        var unused = TypePatterns.parse("types", match.getTypesList());
        Names.checkCount("object_ids", match.getObjectIdsCount(), MAX_IDS_A_MATCH);
        match.getObjectIdsList().forEach(id -> Names.checkLength("object_ids", id, EventShape.MAX_ID_LENGTH));
        EventShape.checkOneScope(match.getWorkspaceId(), match.getBrandId(), match.getMemberId());
        return match.toBuilder()
                .setWorkspaceId(Names.optionalUuid("workspace_id", match.getWorkspaceId()))
                .setBrandId(Names.optionalUuid("brand_id", match.getBrandId()))
                .build();
    }

    private static void checkFirst(Set<List<String>> named, String entity, String id) {
        if (!named.add(List.of(entity, id))) {
            throw Refusal.invalid("id names record " + Refusal.quote(id) + " again, and an Append may name each once");
        }
    }
}
