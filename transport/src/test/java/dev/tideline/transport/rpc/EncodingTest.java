package dev.tideline.transport.rpc;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.Refusal;
import dev.tideline.transport.json.ProtoJson;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.Condition;
import dev.tideline.v1.Match;
import java.util.Collections;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EncodingTest {
    @ParameterizedTest
    @EnumSource
    void emptyObjectsCannotHideInNestedLists(Encoding encoding) {
        Condition wide = Condition.newBuilder()
                .addAllMatches(Collections.nCopies(60_000, Match.getDefaultInstance()))
                .build();
        AppendRequest request = AppendRequest.newBuilder()
                .addConditions(wide)
                .addConditions(wide)
                .build();
        byte[] body = encoding == Encoding.JSON ? ProtoJson.print(request) : request.toByteArray();

        assertThatThrownBy(() -> encoding.decode(body, AppendRequest.getDefaultInstance()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("past 100,000 objects");
    }
}
