package dev.tideline.cli.upload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tideline.v1.NewEvent;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckedInputTest {
    private static final String PAYLOAD = "{\"total\":12345678901234567890.10, \"note\":\"}\\u00e9 注文\"}";
    private static final String LINE =
            "{\"type\":\"a.b\",\"payload\":" + PAYLOAD + ",\"objectIds\":[\"🌊\u2028ü\u0085\"]}";
    private static final NewEvent EVENT = NewEvent.newBuilder()
            .setType("a.b")
            .setPayload(PAYLOAD)
            .addObjectIds("🌊\u2028ü\u0085")
            .build();

    @Test
    void aMessyFileGivesTheSameEventsAndItsOwnLineNumbers() throws IOException {
        String messy = "\uFEFF" + LINE + "\r\n\r\n \t\r\n\uFEFF  " + LINE.replace("objectIds", "object_ids") + " ";

        assertThat(read(messy.getBytes(UTF_8)))
                .containsExactly(
                        new NumberedEvent(new Position(1, 1, false), EVENT),
                        new NumberedEvent(new Position(4, 2, false), EVENT));
    }

    @Test
    void tidelinesOwnItemsInAFeedAreLeftOutAndCounted() throws IOException {
        String feed = Stream.of("tenant.created", "order.paid", "access.granted")
                .map(type -> "{\"object\":\"event\",\"scope\":\"platform\",\"type\":\"" + type + "\"}\n")
                .collect(Collectors.joining());

        try (CheckedInput input =
                CheckedInput.read(new ByteArrayInputStream(feed.getBytes(UTF_8)), Start.BEGINNING, count -> {})) {
            assertThat(input.next().position()).isEqualTo(new Position(2, 1, false));
            assertThat(List.of(input.size(), input.ownEvents())).containsExactly(1L, 2L);
        }
    }

    @Test
    void aPayloadMayBeAString() throws IOException {
        assertThat(read("{\"type\":\"a.b\",\"payload\":\"{\\\"n\\\":1.0}\"}".getBytes(UTF_8)))
                .extracting(numbered -> numbered.event().getPayload())
                .containsExactly("{\"n\":1.0}");
    }

    @Test
    void readsEveryMemberOfAGzipThatArrivesInPieces() throws IOException {
        byte[] member = gzip(LINE + "\n");

        assertThat(read(new SequenceInputStream(new ByteArrayInputStream(member), new ByteArrayInputStream(member))))
                .containsExactly(
                        new NumberedEvent(new Position(1, 1, false), EVENT),
                        new NumberedEvent(new Position(2, 2, false), EVENT));
    }

    @Test
    void aTruncatedGzipIsAnError() throws IOException {
        byte[] whole = gzip(LINE + "\n");

        assertThatThrownBy(() -> read(Arrays.copyOf(whole, whole.length - 4))).isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"type":"a.b","objects":[]}              | 'objects' is not a field of NewEvent; they are type, schema_version,
            {"type":"Order"}                         | type must have only lower-case
            {"type":"message.created"}               | type
            {"type":"a.b","brand_id":"7"}            | brand_id must be a UUID
            {"type":"a.b","occurred_at":"yesterday"} | occurred_at must be
            {"type":"a.b","payload":[1]}             | payload must be a JSON object
            {"type":"a.b","payload":"{"}             | payload is not valid JSON
            {"type":"a.b","payload":{"a":}}          | malformed JSON
            {"type":"a.b","payload":{},"payload":{}} | 'payload' is given twice
            {"type":"a.b","occurred_at":1772600767}  | occurred_at must be an RFC 3339 time
            {"type":"a.b","occurred_at":1772600.5}   | occurred_at must be an RFC 3339 time
            {"type":"a.b","object_ids":[9.0e15]}     | object_ids[0] must be a string
            {"object":"event","scope":"self"}        | a feed item in the scope self
            {"type":"a.b"                            | malformed JSON
            [[{"type":"a.b"}]]                       | an event must be a JSON object
            """)
    void namesABadLine(String line, String reason) {
        assertThatThrownBy(() -> read((LINE + "\n\n" + line + "\n").getBytes(UTF_8)))
                .hasMessageStartingWith("line 3: " + reason);
    }

    @Test
    void namesTheLineThatIsNotUtf8() {
        String good = "{\"type\":\"a.b\"}\n";

        assertThatThrownBy(() -> read((good + good.replace("a.b", "é")).getBytes(ISO_8859_1)))
                .hasMessageStartingWith("line 2: the text is not valid UTF-8");
    }

    @Test
    void refusesAnEventWithNoEnd() {
        InputStream spaces = new InputStream() {
            @Override
            public int read() {
                return ' ';
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                Arrays.fill(into, offset, offset + length, (byte) ' ');
                return length;
            }
        };

        assertThatThrownBy(() -> read(
                        new SequenceInputStream(new ByteArrayInputStream("{\"payload\":{".getBytes(UTF_8)), spaces)))
                .hasMessageStartingWith("line 1: the event is longer");
    }

    @Test
    void namesAnEventThatSharesItsLine() {
        assertThatThrownBy(() -> read(("[" + LINE + ",{}]").getBytes(UTF_8)))
                .hasMessageStartingWith("line 1, event 2: type");
    }

    @Property(tries = 200, seed = "1", shrinking = ShrinkingMode.OFF)
    void everyLayoutAndEncodingGivesTheSameEvents(@ForAll Random random) throws IOException {
        String lineEnd = random.nextBoolean() ? "\n" : "\r\n";
        String pretty = """
            {
              "Type": "a.b",
              "Payload": {
                "total": 1.10,
                "note": "a \\" \\\\"
              },
              "ObjectIds": [ 501, 9007199254740993, 7.0 ]
            }""".replace("\n", lineEnd);
        boolean isPretty = random.nextBoolean();
        List<String> events = Collections.nCopies(random.nextInt(700), isPretty ? pretty : LINE);
        String file = random.nextBoolean()
                ? "[" + String.join("," + lineEnd, events) + "]"
                : String.join(random.nextBoolean() ? lineEnd : "", events);
        Charset charset = List.of(UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)
                .get(random.nextInt(3));
        NewEvent expected = isPretty
                ? NewEvent.newBuilder()
                        .setType("a.b")
                        .setPayload("{\"total\":1.10,\"note\":\"a \\\" \\\\\"}")
                        .addAllObjectIds(List.of("501", "9007199254740993", "7"))
                        .build()
                : EVENT;

        assertThat(read(((random.nextBoolean() ? "\uFEFF" : "") + file + lineEnd).getBytes(charset)))
                .hasSameSizeAs(events)
                .allMatch(numbered -> numbered.event().equals(expected));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-03-04T06:06:07.000+0100",
                "2026-03-04 06:06:07+01",
                "2026-03-04 05:06:07 UTC",
                "2026-03-04 00:06:07 -0500",
                "2026-03-04 06:06:07 +0100 CET",
                "2026-03-04T06:06:07+01:00[Europe/Paris]",
                "2026-03-04T10:36:07,0000000000+05:30",
                "20260304T050607Z",
                "2026/03/04 05:06:07z",
                "Wed, 04 Mar 2026 05:06:07 GMT",
                "2026-03-04 06:06:07 GMT +0100",
                "2026-03-04 06:06:07 UTC+1",
                "2026-03-04 10:36:07 +5:30",
                "2026-03-04 08:06:07 +0300 +03",
                "Wed Mar 04 2026 06:06:07 GMT+0100 (Central European Standard Time)",
                "Wed Mar 4 06:06:07 2026 +0100"
            })
    void aTimeMayHaveAnyUnambiguousForm(String time) throws IOException {
        assertThat(readTime(time).get(0).event().getOccurredAt()).isEqualTo("2026-03-04T05:06:07Z");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-03-04",
                "2026-03-04T05:06:07.000",
                "2026-03-04 05:06:07 CST",
                "03/04/2026 05:06:07Z",
                "/Date(1772600767000)/",
                "2026-03-04 05:06:07 +00 -05",
                "2026-03-04 05:06:07Z +0100"
            })
    void anAmbiguousTimeIsRefusedWithTheFormThatIsWanted(String time) {
        assertThatThrownBy(() -> readTime(time)).hasMessageContainingAll("RFC 3339 time with its offset", time);
    }

    private static List<NumberedEvent> readTime(String time) throws IOException {
        return read(("{\"type\":\"a.b\",\"occurred_at\":\"" + time + "\"}").getBytes(UTF_8));
    }

    @Property(tries = 1_000, seed = "1")
    void aDamagedLineIsReadOrNamed(@ForAll @IntRange(max = 1_000) int place, @ForAll byte damage) {
        byte[] line = LINE.getBytes(UTF_8);
        line[place % line.length] = damage;

        Throwable thrown = catchThrowable(() -> new EventReader(new ByteArrayInputStream(line), () -> {}).next());

        assertThat(thrown == null || thrown instanceof BadLine)
                .as("threw %s", thrown)
                .isTrue();
    }

    private static List<NumberedEvent> read(byte[] file) throws IOException {
        return read(new ByteArrayInputStream(file));
    }

    private static List<NumberedEvent> read(InputStream file) throws IOException {
        try (CheckedInput input = CheckedInput.read(file, Start.BEGINNING, count -> {})) {
            List<NumberedEvent> events = new ArrayList<>();
            for (NumberedEvent next = input.next(); next != null; next = input.next()) {
                events.add(next);
            }
            return events;
        }
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
