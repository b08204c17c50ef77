package dev.tideline.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReplacementTest {
    @Test
    void whatIsLeftOutGoesAtAnyDepthAndNumbersKeepTheirSpelling() {
        assertThat(
                        Replacement.of(
                                "{\"a\":1,\"b\":{\"c\":2,\"d\":3},\"e\":{\"f\":4},\"g\":true}",
                                " { \"b\": {\"c\": 1.10 }, \"e\": [ {} ], \"g\": false, \"\\\"\": \"\\u00e9\", \"n\": 9007199254740993}"))
                .isEqualTo(
                        "{\"b\":{\"c\":1.10,\"d\":null},\"e\":[ {} ],\"g\":false,\"\\\"\":\"\\u00e9\",\"n\":9007199254740993,\"a\":null}");
    }
}
