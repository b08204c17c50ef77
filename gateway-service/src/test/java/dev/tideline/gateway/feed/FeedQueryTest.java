package dev.tideline.gateway.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.event.EventId;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.ViewQuery;
import dev.tideline.transport.http.Parameters;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedQueryTest {
    private static final String CURSOR = "0123456789abcdef-00000000002a";
    private static final List<String> NAMES =
            List.of("after", "before", "brand", "from_now", "limit", "newest_first", "types", "wait", "workspace");
    private static final List<String> PIECES = List.of(
            "",
            "",
            CURSOR,
            "true",
            "FALSE",
            "0",
            "1",
            "30",
            "200",
            "9999999999",
            "-",
            "+",
            "\u0661",
            "a.b",
            "a.*",
            "*",
            ",",
            " ",
            "\ud83c\udf0a",
            new UUID(-1, 1).toString());

    @Test
    void anEmptyValueIsAnAbsentOne() {
        assertThat(parse(String.join("=&", NAMES) + "="))
                .isEqualTo(new FeedQuery(
                        null, false, false, TypePatterns.ALL, 100, ViewQuery.getDefaultInstance(), Duration.ZERO));
    }

    @Test
    void readsEveryParameter() {
        String uuid = new UUID(-1, 1).toString();

        assertThat(parse("newest_first=true&before=" + CURSOR + "&types=a.b,c.*&types=d.e&limit=200&wait=30&brand="
                        + uuid.toUpperCase(Locale.ROOT)))
                .isEqualTo(new FeedQuery(
                        new EventId("0123456789abcdef", 42),
                        true,
                        false,
                        new TypePatterns(Set.of("a.b", "c.*", "d.e")),
                        200,
                        ViewQuery.newBuilder().setBrandId(uuid).build(),
                        Duration.ofSeconds(30)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "limt=1",
                "limit=0",
                "limit=201",
                "limit=1&limit=2",
                "wait=31",
                "wait=-1",
                "after=42",
                "brand=acme",
                "workspace=1",
                "types=a",
                "newest_first=yes",
                "after=" + CURSOR + "&newest_first=true",
                "before=" + CURSOR,
                "from_now=true&after=" + CURSOR
            })
    void aRefusalNamesItsParameter(String query) {
        assertThatThrownBy(() -> parse(query))
                .hasFieldOrPropertyWithValue("code", Code.INVALID_ARGUMENT)
                .hasMessageContaining(query.substring(0, query.indexOf('=')));
    }

    @Property(tries = 5000, seed = "1", shrinking = ShrinkingMode.OFF)
    void anythingIsRefusedOrWithinRange(@ForAll Random random) {
        String text = random.ints(1 + random.nextInt(3), 0, NAMES.size())
                .mapToObj(name -> random.ints(1 + random.nextInt(2), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(Collectors.joining("", NAMES.get(name) + "=", "")))
                .collect(Collectors.joining("&"));
        try {
            FeedQuery query = parse(text);
            assertThat(query.limit()).isBetween(1, 200);
            assertThat(query.maxWait()).isBetween(Duration.ZERO, Duration.ofSeconds(30));
        } catch (Refusal refusal) {
            assertThat(refusal.code()).isEqualTo(Code.INVALID_ARGUMENT);
        }
    }

    private static FeedQuery parse(String query) {
        return FeedQuery.parse(new Parameters(Arrays.stream(query.split("&"))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.groupingBy(
                        pair -> pair[0], Collectors.mapping(pair -> pair[1], Collectors.toList())))));
    }
}
