package dev.tideline.model;

import static dev.tideline.model.Turn.require;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.Code;
import dev.tideline.internal.Caller;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.Condition;
import dev.tideline.v1.Match;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.ReadEventsResponse;
import dev.tideline.v1.StoredEvent;
import dev.tideline.v1.StoredEventOrBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The model's appended events: a list that is searched from end to end. */
record HistoryRules(Turn turn, World world) {
    void append(AppendRequest request) {
        ScopeRules scopes = new ScopeRules(turn, world);
        request.getEventsList()
                .forEach(event -> scopes.writable(event.getWorkspaceId() + event.getBrandId(), event.getMemberId()));
        for (Condition condition : request.getConditionsList()) {
            turn.permit(turn.caller.getStaff() || condition.getMatchesCount() > 0);
            for (Match match : condition.getMatchesList()) {
                require(knowsScope(world, turn.caller, match), Code.NOT_FOUND);
                turn.permit(world.seesScope(turn.caller, scopeOf(match)));
            }
        }
        request.getPutRecordsList().forEach(scopes::checkWritable);
        request.getDeleteRecordsList().forEach(delete -> scopes.writableRecord(delete.getId()));
        for (Condition condition : request.getConditionsList()) {
            require(
                    condition.getAfterSeq() <= turn.headBefore
                            && world.history.stream()
                                    .noneMatch(event -> event.getSeq() > condition.getAfterSeq()
                                            && takes(condition.getMatchesList(), event)),
                    Code.ABORTED);
        }
        request.getPutRecordsList().forEach(scopes::checkFits);

        long seq = turn.headBefore;
        for (NewEvent event : request.getEventsList()) {
            assertThat(turn.tellScope(
                            event.getType(),
                            String.join(",", event.getObjectIdsList()),
                            event.getWorkspaceId() + event.getBrandId() + event.getMemberId()))
                    .isEqualTo(++seq);
            world.history.add(StoredEvent.newBuilder()
                    .setSeq(seq)
                    .setType(event.getType())
                    .addAllObjectIds(event.getObjectIdsList())
                    .setBrandId(event.getBrandId())
                    .setWorkspaceId(
                            event.getBrandId().isEmpty()
                                    ? event.getWorkspaceId()
                                    : world.areas.get(event.getBrandId()).workspaceId())
                    .setMemberId(event.getMemberId())
                    .setPayload(event.getPayload())
                    .putAllMetadata(event.getMetadataMap()));
        }
        assertThat(turn.response.getRecordsCount()).isEqualTo(request.getPutRecordsCount());
        for (int index = 0; index < request.getPutRecordsCount(); index++) {
            scopes.putRecord(request.getPutRecords(index), turn.response.getRecords(index));
        }
        request.getDeleteRecordsList().forEach(delete -> scopes.deleteRecord(delete.getId()));
        assertThat(turn.response.getFirstSeq()).isEqualTo(turn.changed ? turn.headBefore + 1 : 0);
    }

    void eraseObject(String id) {
        turn.permit(turn.caller.getStaff());
        world.eraseHistory(event -> event.getObjectIdsList().contains(id));
        turn.tellScope("tideline.object.erased", id, "");
    }

    /** Holds a random read, page by page, against the list. */
    static void checkRead(MemoryProjector projector, World world, Caller caller, List<Match> matches, Random random) {
        ReadEventsRequest.Builder request = ReadEventsRequest.newBuilder()
                .addAllMatches(matches)
                .setNewestFirst(random.nextBoolean())
                .setLimit(1 + random.nextInt(9));
        if (!matches.stream().allMatch(match -> knowsScope(world, caller, match))) {
            assertThatThrownBy(() -> projector.read(ReadEventsResponse.parser(), Calls.query(caller, request.build())))
                    .hasMessageEndingWith("was not found");
            return;
        }
        List<StoredEvent> read = new ArrayList<>();
        for (boolean more = true; more; ) {
            ReadEventsResponse page = projector.read(ReadEventsResponse.parser(), Calls.query(caller, request.build()));
            page.getEventsList()
                    .forEach(event -> read.add(
                            request.getNewestFirst() ? 0 : read.size(),
                            event.toBuilder()
                                    .clearId()
                                    .clearSchemaVersion()
                                    .clearOperation()
                                    .clearOccurredAt()
                                    .clearAtMs()
                                    .clearActor()
                                    .clearDoor()
                                    .clearPlane()
                                    .clearRequestId()
                                    .build()));
            request.setAfterSeq(request.getNewestFirst() ? 0 : page.getSeq()).setBeforeSeq(page.getNextBeforeSeq());
            more = page.getHasMore();
        }
        assertThat(read)
                .as("%s reads %s", caller.getSubject(), matches)
                .isEqualTo(world.history.stream()
                        .filter(event -> takes(matches, event))
                        .filter(event -> world.seesScope(
                                caller,
                                event.getBrandId().isEmpty()
                                        ? event.getWorkspaceId() + event.getMemberId()
                                        : event.getBrandId()))
                        .map(StoredEvent.Builder::build)
                        .toList());
    }

    static boolean takes(List<Match> matches, StoredEventOrBuilder event) {
        return matches.isEmpty()
                || matches.stream()
                        .anyMatch(match -> event.getObjectIdsList().containsAll(match.getObjectIdsList())
                                && (match.getTypesCount() == 0
                                        || match.getTypesList().stream()
                                                .anyMatch(pattern -> event.getType()
                                                        .matches(pattern.replace(".", "\\.")
                                                                .replace("*", ".+"))))
                                && (scopeOf(match).isEmpty()
                                        || List.of(event.getWorkspaceId(), event.getBrandId(), event.getMemberId())
                                                .contains(scopeOf(match))));
    }

    private static String scopeOf(Match match) {
        return match.getWorkspaceId() + match.getBrandId() + match.getMemberId();
    }

    /** A grant on a brand makes its workspace known. */
    private static boolean knowsScope(World world, Caller caller, Match match) {
        String scope = scopeOf(match);
        boolean exists =
                match.getMemberId().isEmpty() ? world.areas.containsKey(scope) : world.erased.containsKey(scope);
        return scope.isEmpty()
                || (exists
                        && (world.seesScope(caller, scope)
                                || world.personOf(caller).grants.keySet().stream()
                                        .anyMatch(granted -> world.areas
                                                .get(granted)
                                                .workspaceId()
                                                .equals(scope))));
    }
}
