package dev.tideline.projector.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.Code;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordVersionsTest {
    private static final String WORKSPACE = Calls.uuid(1);
    private static final String BRAND = Calls.uuid(2);

    private final MemoryProjector projector = MemoryProjector.withMembers("al");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            member_id: 'al'  | DeleteRecord    | entity: 'cart' id: 'c'
            member_id: 'al'  | EraseMember     | id: 'al'
            brand_id: $brand | DeleteBrand     | id: $brand
            brand_id: $brand | DeleteWorkspace | id: $workspace
            """)
    void noVersionComesAgainHoweverTheRecordWent(String scope, String method, String fields) {
        projector.staff("PutWorkspace", "id: %s", WORKSPACE);
        projector.staff("PutBrand", "id: %s workspace_id: %s", BRAND, WORKSPACE);
        assertThat(IntStream.range(0, 3).mapToObj(items -> put(items, filled(scope))))
                .containsExactly(1L, 2L, 3L);
        projector.staff(method, filled(fields));
        projector.sweepAll();

        long again = put(50, "expected_version: 0");

        assertThat(again).isGreaterThan(3);
        assertThatThrownBy(() -> put(3, "expected_version: 1")).hasFieldOrPropertyWithValue("code", Code.ABORTED);
        assertThat(put(51, "expected_version: " + again)).isEqualTo(again + 1);
    }

    private long put(int items, String more) {
        return projector
                .staff("PutRecord", "entity: 'cart' id: 'c' fields: %s " + more, "{\"items\":" + items + "}")
                .getRecord()
                .getVersion();
    }

    private static String filled(String fields) {
        return fields.replace("$brand", "'" + BRAND + "'").replace("$workspace", "'" + WORKSPACE + "'");
    }
}
