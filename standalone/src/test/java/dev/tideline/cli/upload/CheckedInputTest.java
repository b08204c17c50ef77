package dev.tideline.cli.upload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
                .containsExactly(new NumberedEvent(1, EVENT), new NumberedEvent(4, EVENT));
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
                .containsExactly(new NumberedEvent(1, EVENT), new NumberedEvent(2, EVENT));
    }

    @Test
    void aTruncatedGzipIsAnError() throws IOException {
        byte[] whole = gzip(LINE + "\n");

        assertThatThrownBy(() -> read(Arrays.copyOf(whole, whole.length - 4))).isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"type":"a.b","objects":[]}              | 'objects' is not a field
            {"type":"Order"}                         | type must be
            {"type":"message.created"}               | type
            {"type":"a.b","brand_id":"7"}            | brand_id must be a UUID
            {"type":"a.b","occurred_at":"yesterday"} | occurred_at must be
            {"type":"a.b","payload":[1]}             | payload must be a JSON object
            {"type":"a.b","payload":"{"}             | payload is not valid JSON
            {"type":"a.b","payload":{"a":}}          | malformed JSON
            {"type":"a.b","payload":{},"payload":{}} | payload is given twice
            {"type":"a.b"}{"type":"a.b"}             | there is more after
            [{"type":"a.b"}]                         | expected one JSON object on each line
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
        assertThatThrownBy(() -> read(good.getBytes(UTF_16)))
                .hasMessageStartingWith("line 1: the text is not valid UTF-8");
    }

    @Test
    void refusesALineWithNoEnd() {
        assertThatThrownBy(() -> read(new byte[33 << 20])).hasMessageStartingWith("line 1: the line is longer");
    }

    @Property(tries = 1_000, seed = "1")
    void aDamagedLineIsReadOrNamed(@ForAll @IntRange(max = 1_000) int place, @ForAll byte damage) {
        byte[] line = LINE.getBytes(UTF_8);
        line[place % line.length] = damage;

        Throwable thrown = catchThrowable(() -> new NdjsonReader(new ByteArrayInputStream(line)).next());

        assertThat(thrown == null || thrown instanceof BadLine)
                .as("threw %s", thrown)
                .isTrue();
    }

    private static List<NumberedEvent> read(byte[] file) throws IOException {
        return read(new ByteArrayInputStream(file));
    }

    private static List<NumberedEvent> read(InputStream file) throws IOException {
        try (CheckedInput input = CheckedInput.read(file, 1, count -> {})) {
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
