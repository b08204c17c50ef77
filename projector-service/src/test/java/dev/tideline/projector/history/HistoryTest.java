package dev.tideline.projector.history;

import static dev.tideline.projector.fixture.Calls.STAFF;
import static dev.tideline.projector.fixture.Calls.client;
import static dev.tideline.projector.fixture.Calls.uuid;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.internal.Operation;
import dev.tideline.internal.Query;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.storage.Key;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.Match;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.ReadEventsResponse;
import dev.tideline.v1.StoredEvent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Histories that are long enough to fill rows and to make reads change their plan. */
class HistoryTest {
    private static final List<String> TYPES = List.of("a.b", "a.c", "a.b.c.d.e", "b.a");

    private final MemoryProjector projector = MemoryProjector.withMembers("al");

    HistoryTest() {
        projector.staff("PutWorkspace", "id: %s", uuid(0));
        for (int brand = 1; brand <= 2; brand++) {
            projector.staff("PutBrand", "id: %s workspace_id: %s", uuid(brand), uuid(0));
        }
        projector.staff("Grant", "member_id: 'al' brand_id: %s write: true", uuid(1));
    }

    @Property(tries = 1, seed = "1", shrinking = ShrinkingMode.OFF)
    void anyReadGivesWhatAFilterOverAllEventsDoes(@ForAll Random random) {
        List<StoredEvent.Builder> all = new ArrayList<>();
        for (int round = 0; round < 120; round++) {
            List<AppendRequest> batch = Stream.generate(() -> AppendRequest.newBuilder()
                            .addAllEvents(Stream.generate(() -> event(random))
                                    .limit(1 + random.nextInt(30))
                                    .toList())
                            .build())
                    .limit(1 + random.nextInt(4))
                    .toList();
            long seq = projector.head();
            var unused = projector.run(batch.stream()
                    .map(request -> Calls.operation(STAFF, request))
                    .toList());
            for (NewEvent event : batch.stream()
                    .flatMap(request -> request.getEventsList().stream())
                    .toList()) {
                all.add(StoredEvent.newBuilder()
                        .setSeq(++seq)
                        .setType(event.getType())
                        .addAllObjectIds(event.getObjectIdsList())
                        .setBrandId(event.getBrandId())
                        .setPayload(event.getPayload()));
            }
            if (random.nextInt(15) == 0) {
                String id = object(random);
                projector.staff("EraseObject", "object_id: %s", id);
                all.stream()
                        .filter(event -> event.getObjectIdsList().contains(id))
                        .forEach(StoredEvent.Builder::clearPayload);
            }
            projector.sliceBytes = 50_000;
            projector.sweep();
            projector.sliceBytes = Engine.SLICE_BYTES;
            for (int read = 0; read < 5; read++) {
                checkAnyRead(all, random);
            }
        }
    }

    @Example
    void aRareTermSetsTheCostWhateverItIsAskedWith() {
        for (int batch = 0; batch < 2000; batch++) {
            projector.staff("Append", "events {type: 'a.b' object_ids: 'common' brand_id: %s}", uuid(2));
        }
        projector.staff("Append", "events {type: 'b.a' object_ids: ['common', 'rare'] brand_id: %s}", uuid(1));

        for (String match : List.of(
                "types: 'b.*'",
                "object_ids: ['common', 'rare']",
                "types: 'b.a' object_ids: 'common'",
                "object_ids: 'common' brand_id: '" + uuid(1) + "'")) {
            assertThat(rowsRead(
                            () -> assertThat(read(Calls.query(STAFF, "ReadEvents", "limit: 1 matches {" + match + "}"))
                                            .getEventsCount())
                                    .isOne()))
                    .as(match)
                    .isLessThan(100);
            assertThat(rowsRead(() -> assertThatThrownBy(() -> projector.staff(
                                    "Append", "events {type: 'a.b'} conditions {matches {" + match + "}}"))
                            .hasMessageContaining("conditions[0]: the event at seq " + projector.head())))
                    .as(match)
                    .isLessThan(20);
        }
        assertThat(rowsRead(() -> assertThat(read(Calls.query(client("al"), "ReadEvents", ""))
                                .getEventsCount())
                        .isOne()))
                .isLessThan(100);
    }

    @Example
    void largeHiddenEventsDoNotShowInWhereAPageEnds() {
        String payload = "{\"p\":\"" + "x".repeat(250_000) + "\"}";
        for (int brand = 3; brand < 200; brand++) {
            projector.staff("PutBrand", "id: %s workspace_id: %s", uuid(brand), uuid(0));
            projector.staff("Grant", "member_id: 'al' brand_id: %s", uuid(brand));
        }
        AppendRequest hidden = AppendRequest.newBuilder()
                .addAllEvents(Collections.nCopies(
                        15,
                        NewEvent.newBuilder()
                                .setType("a.b")
                                .addObjectIds("x")
                                .setPayload(payload)
                                .build()))
                .build();
        for (int call = 0; call < 10; call++) {
            projector.call(Calls.operation(STAFF, hidden));
        }

        assertThat(read(Calls.query(client("al"), "ReadEvents", "matches {object_ids: 'x'}")))
                .extracting(ReadEventsResponse::getHasMore, ReadEventsResponse::getSeq)
                .containsExactly(false, projector.head());
    }

    @Example
    void aBatchLeavesOneRowForEachOfItsTerms() {
        long before = historyRows();

        var unused = projector.run(
                Collections.nCopies(20, Calls.operation(STAFF, "Append", "events {type: 'a.b' object_ids: 'x'}")));

        assertThat(historyRows() - before)
                .as("the events, the object, the type and its prefix")
                .isEqualTo(4);
    }

    @Example
    void aScopeThatIsGoneDoesNotHideALostGrantFromARepeat() {
        projector.staff("Grant", "member_id: 'al' brand_id: %s write: true", uuid(2));
        Operation append = Calls.keyed(
                "k",
                Calls.operation(
                        client("al"),
                        "Append",
                        "events {type: 'a.b' brand_id: %s} put_records {entity: 'note' id: 'n' fields: '{}' brand_id: %s}",
                        uuid(2),
                        uuid(1)));
        OperationResponse first = projector.call(append);
        projector.staff("DeleteBrand", "id: %s", uuid(2));
        assertThat(projector.call(append)).isEqualTo(first);

        projector.staff("Revoke", "member_id: 'al' brand_id: %s", uuid(1));

        assertThatThrownBy(() -> projector.call(append)).hasMessage("put_records[0]: record 'n' was not found");
    }

    @Example
    void onlyWhatAnErasureOrADeletionHasTouchedIsUnsettled() {
        for (int object = 0; object < 3; object++) {
            projector.staff("Append", "events {type: 'a.b' object_ids: %s payload: '{}'}", "o" + object);
        }
        List<Key> rows = projector.store.rows().keySet().stream()
                .filter(key -> new String(key.bytes(), ISO_8859_1).contains("\u00ffhoo"))
                .toList();
        projector.staff("EraseObject", "object_id: 'o2'");
        projector.sweepAll();

        assertThat(RewrittenRows.areSettled(projector.store, rows.get(0), rows.get(1), 0))
                .isTrue();
        assertThat(RewrittenRows.areSettled(projector.store, rows.get(1), rows.get(2), projector.nowMs))
                .isFalse();
        assertThat(RewrittenRows.areSettled(projector.store, rows.get(1), rows.get(2), projector.nowMs + 1))
                .isTrue();
        assertThat(RewrittenRows.areSettled(
                        projector.store,
                        rows.get(0),
                        rows.get(0).throughTexts(2).tag('m'),
                        0))
                .isFalse();

        projector.staff("DeleteTenant", "tenant: %s", Calls.TENANT);
        projector.sweepAll();
        assertThat(RewrittenRows.areSettled(projector.store, rows.get(0), rows.get(1), 0))
                .isFalse();
    }

    private void checkAnyRead(List<StoredEvent.Builder> all, Random random) {
        boolean staff = random.nextBoolean();
        List<Match> matches = Stream.generate(() -> Match.newBuilder()
                        .addAllObjectIds(Stream.generate(() -> object(random))
                                .limit(random.nextInt(3))
                                .toList())
                        .addAllTypes(Stream.generate(() -> List.of("a.*", "b.a", "a.b.c.d.*", "a.c")
                                        .get(random.nextInt(4)))
                                .limit(random.nextInt(3))
                                .toList())
                        .setBrandId(random.nextInt(4) == 0 ? uuid(1) : "")
                        .build())
                .limit(random.nextInt(3))
                .toList();
        long after = random.nextBoolean() ? 0 : random.nextLong(projector.head());
        long before = random.nextBoolean() ? 0 : random.nextLong(projector.head() + 5);
        ReadEventsRequest.Builder request = ReadEventsRequest.newBuilder()
                .addAllMatches(matches)
                .setAfterSeq(after)
                .setBeforeSeq(before)
                .setNewestFirst(random.nextBoolean())
                .setLimit(1 + random.nextInt(400));
        List<String> read = new ArrayList<>();
        for (boolean more = true; more; ) {
            ReadEventsResponse page = read(Calls.query(staff ? STAFF : client("al"), request.build()));
            page.getEventsList()
                    .forEach(event ->
                            read.add(request.getNewestFirst() ? 0 : read.size(), event.getSeq() + event.getPayload()));
            more = page.getHasMore();
            var unused = request.getNewestFirst()
                    ? request.setBeforeSeq(page.getNextBeforeSeq())
                    : request.setAfterSeq(page.getSeq());
        }
        assertThat(read)
                .as("%s", matches)
                .isEqualTo(all.stream()
                        .filter(event -> event.getSeq() > after
                                && (before == 0 || event.getSeq() < before)
                                && (staff || event.getBrandId().equals(uuid(1))))
                        .filter(event -> matches.isEmpty()
                                || matches.stream()
                                        .anyMatch(match -> event.getObjectIdsList()
                                                        .containsAll(match.getObjectIdsList())
                                                && (match.getBrandId().isEmpty()
                                                        || match.getBrandId().equals(event.getBrandId()))
                                                && (match.getTypesCount() == 0
                                                        || match.getTypesList().stream()
                                                                .anyMatch(pattern -> event.getType()
                                                                        .matches(pattern.replace(".", "\\.")
                                                                                .replace("*", ".+"))))))
                        .map(event -> event.getSeq() + event.getPayload())
                        .toList());
    }

    private ReadEventsResponse read(Query query) {
        return projector.read(ReadEventsResponse.parser(), query);
    }

    private long rowsRead(Runnable work) {
        long before = projector.store.rowsScanned;
        work.run();
        return projector.store.rowsScanned - before;
    }

    private long historyRows() {
        return projector.store.rows().keySet().stream()
                .filter(key -> key.bytes()[0] == '/'
                        && key.startsWith(key.throughTexts(2).tag('h')))
                .count();
    }

    private static NewEvent event(Random random) {
        return NewEvent.newBuilder()
                .setType(TYPES.get(random.nextInt(1 + random.nextInt(TYPES.size()))))
                .addAllObjectIds(Stream.generate(() -> object(random))
                        .limit(random.nextInt(4))
                        .toList())
                .setBrandId(uuid(random.nextInt(20) == 0 ? 1 : 2))
                .setPayload("{\"p\":\"" + "x".repeat(random.nextInt(30) == 0 ? 9000 : random.nextInt(300)) + "\"}")
                .build();
    }

    private static String object(Random random) {
        return "o" + random.nextInt(1 + random.nextInt(12));
    }
}
