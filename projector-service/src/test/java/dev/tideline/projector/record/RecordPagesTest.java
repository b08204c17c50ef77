package dev.tideline.projector.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Query;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.v1.ListRecordsResponse;
import dev.tideline.v1.Record;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class RecordPagesTest {
    private static final List<String> ENTITIES = List.of("note", "note.draft", "task");
    private static final int WORKSPACES = 3;
    private static final int BRANDS = 6;

    /** {@code workspace} is a brand's too. */
    private record Placed(Record record, String workspace, String brand) {}

    @Property(tries = 40, seed = "1", shrinking = ShrinkingMode.OFF)
    void pagesHoldEachVisibleMatchingRecordOnce(@ForAll Random random) {
        MemoryProjector projector = MemoryProjector.withMembers("al", "ali");
        Set<String> granted = new HashSet<>();
        List<Placed> placed = new ArrayList<>();
        for (int number = 0; number < WORKSPACES + BRANDS; number++) {
            String id = Calls.uuid(number);
            String workspace = Calls.uuid(number % WORKSPACES);
            String scope = (number < WORKSPACES ? "workspace_id: '" : "brand_id: '") + id + "'";
            if (number < WORKSPACES) {
                projector.staff("PutWorkspace", "id: %s", id);
            } else {
                projector.staff("PutBrand", "id: %s workspace_id: %s", id, workspace);
            }
            if (random.nextInt(3) == 0) {
                projector.staff("Grant", "member_id: 'al' " + scope);
                granted.add(id);
            }
            fill(projector, scope, random)
                    .forEach(record -> placed.add(new Placed(record, workspace, record.getBrandId())));
        }
        for (String scope : List.of("", "member_id: 'al'", "member_id: 'ali'")) {
            fill(projector, scope, random).forEach(record -> placed.add(new Placed(record, "", "")));
        }
        String deleted = Calls.uuid(WORKSPACES + random.nextInt(BRANDS));
        projector.staff("DeleteBrand", "id: %s", deleted);

        for (int attempt = 0; attempt < 20; attempt++) {
            Caller caller = random.nextInt(4) == 0 ? Calls.STAFF : Calls.client("al");
            String entity = random.nextBoolean() ? "" : ENTITIES.get(random.nextInt(ENTITIES.size()));
            String workspace = random.nextInt(3) > 0 ? "" : Calls.uuid(random.nextInt(WORKSPACES));
            String brand = random.nextInt(3) > 0 ? "" : Calls.uuid(WORKSPACES + random.nextInt(BRANDS));
            List<Record> expected = placed.stream()
                    .filter(one -> !one.brand().equals(deleted))
                    .filter(one -> caller.getStaff()
                            || granted.contains(one.workspace())
                            || granted.contains(one.brand())
                            || one.record().getMemberId().equals("al"))
                    .filter(one -> fits(workspace, one.workspace())
                            && fits(brand, one.brand())
                            && fits(entity, one.record().getEntity()))
                    .map(Placed::record)
                    .toList();
            Query query = Calls.query(
                    caller,
                    "ListRecords",
                    "entity: %s workspace_id: %s brand_id: %s limit: %s",
                    entity,
                    workspace,
                    brand,
                    1 + random.nextInt(5));
            try {
                assertThat(allPages(projector, query.toBuilder())).containsExactlyInAnyOrderElementsOf(expected);
            } catch (Refusal refusal) {
                assertThat(refusal.code()).isEqualTo(Code.NOT_FOUND);
                assertThat(workspace + brand).isNotEmpty();
                assertThat(expected).isEmpty();
            }
        }
    }

    private static boolean fits(String filter, String value) {
        return filter.isEmpty() || filter.equals(value);
    }

    private static List<Record> fill(MemoryProjector projector, String scope, Random random) {
        return random.ints(random.nextInt(6), 0, ENTITIES.size())
                .mapToObj(entity -> projector
                        .staff(
                                "PutRecord",
                                "entity: %s id: %s fields: '{}' " + scope,
                                ENTITIES.get(entity),
                                "r" + projector.head())
                        .getRecord())
                .toList();
    }

    private static List<Record> allPages(MemoryProjector projector, Query.Builder query) {
        List<Record> records = new ArrayList<>();
        do {
            ListRecordsResponse page = projector.read(ListRecordsResponse.parser(), query.build());
            assertThat(page.getRecordsCount())
                    .isLessThanOrEqualTo(query.getListRecords().getLimit());
            records.addAll(page.getRecordsList());
            query.getListRecordsBuilder().setPageToken(page.getNextPageToken());
        } while (!query.getListRecords().getPageToken().isEmpty());
        return records;
    }
}
