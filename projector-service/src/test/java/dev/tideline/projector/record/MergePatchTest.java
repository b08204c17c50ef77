package dev.tideline.projector.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class MergePatchTest {
    private static final JsonMapper JSON = new JsonMapper();

    /** The cases of RFC 7396's appendix in which both sides are objects, and the rest one level down. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"a":"b"}         | {"a":"c"}                | {"a":"c"}
            {"a":"b"}         | {"b":"c"}                | {"a":"b","b":"c"}
            {"a":"b"}         | {"a":null}               | {}
            {"a":"b","b":"c"} | {"a":null}               | {"b":"c"}
            {"a":["b"]}       | {"a":"c"}                | {"a":"c"}
            {"a":"c"}         | {"a":["b"]}              | {"a":["b"]}
            {"a":{"b":"c"}}   | {"a":{"b":"d","c":null}} | {"a":{"b":"d"}}
            {"a":[{"b":"c"}]} | {"a":[1]}                | {"a":[1]}
            {"e":null}        | {"a":1}                  | {"e":null,"a":1}
            {}                | {"a":{"bb":{"ccc":null}}}| {"a":{"bb":{}}}
            {"x":[1,2]}       | {"x":{"a":"b","c":null}} | {"x":{"a":"b"}}
            {"x":{"a":"b"}}   | {"x":[null,{"a":null}]}  | {"x":[null,{"a":null}]}
            {"a":1}           | {"a":"null"}             | {"a":"null"}
            """)
    void mergesAsTheStandardSays(String document, String patch, String merged) {
        assertThat(new MergePatch(patch).applyTo(document)).contains(merged);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "12345678901234567890123456789",
                "0.10000000000000000000001",
                "1.50",
                "-0",
                "-0.0",
                "1E+400",
                "1e-7"
            })
    void keepsANumbersSpelling(String number) {
        assertThat(new MergePatch("{\"b\":[" + number + "]}").applyTo("{\"a\":" + number + "}"))
                .contains("{\"a\":" + number + ",\"b\":[" + number + "]}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{\"c\":null}", "{ \"b\" : {\"x\": [ 1 ]}, \"a\":\"\\u0041\" }", "{\"b\":{}}"})
    void noticesAPatchThatChangesNothing(String patch) {
        assertThat(new MergePatch(patch).applyTo("{\"a\":\"A\", \"b\":{\"x\":[1]}}"))
                .isEmpty();
    }

    /** JSON's escapes can spell half a surrogate pair, which UTF-8 cannot. */
    @Property(seed = "1")
    void keepsAnyEscapedNameAndString(
            @ForAll @Chars({'a', '\0', '"', '\\', '\n', '\u00e9', '\u2028', '\ufeff', '\uffff', '\ud83c', '\udf0a'})
                    String text) {
        String escaped = text.chars().mapToObj("\\u%04x"::formatted).collect(Collectors.joining("", "\"", "\""));
        // Ingest refuses half a pair in a name.
        boolean whole = UTF_8.newEncoder().canEncode(text);
        String document = "{" + (whole ? escaped : "\"n\"") + ":[" + escaped + "],\"s\":" + escaped + "}";
        String name = whole ? text : "n";

        String merged = new MergePatch("{\"new\":1}").applyTo(document).orElseThrow();

        JsonNode read = JSON.readTree(new String(merged.getBytes(UTF_8), UTF_8));
        assertThat(read.propertyNames()).containsExactly(name, "s", "new");
        assertThat(read.get(name).get(0).stringValue()).isEqualTo(text);
        assertThat(read.get("s").stringValue()).isEqualTo(text);
    }
}
