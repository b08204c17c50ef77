package dev.tideline.bench.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.v1.Event;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class ResponsesTest {
    private static final String CHUNKED = "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n";

    private final Responses responses = new Responses();
    private final List<Long> seen = new ArrayList<>();

    @Property(tries = 50, seed = "1")
    void aStreamGivesItsSeqsHoweverItIsCut(
            @ForAll @Size(max = 20) List<@LongRange(min = 1) Long> seqs,
            @ForAll boolean json,
            @ForAll @IntRange(min = 1, max = 60) int chunkBytes,
            @ForAll @IntRange(min = 1, max = 60) int readBytes) {
        seen.clear();
        StringBuilder frames = new StringBuilder();
        for (long seq : seqs) {
            String binary =
                    Event.newBuilder().setSeq(seq).build().toByteString().toString(ISO_8859_1);
            String frame = json ? "{\"seq\":\"" + seq + "\"}" : binary;
            frames.append("\0\0\0\0").append((char) frame.length()).append(frame);
        }
        responses.expect(part -> TidelineFrames.readStream(part, seen::add), rest -> seen.add(0L));

        receive(chunked(frames.toString(), chunkBytes), readBytes);

        assertThat(seen).endsWith(0L);
        assertThat(seen.subList(0, seen.size() - 1)).isEqualTo(seqs);
    }

    @Property(tries = 50, seed = "1")
    void aPageGivesItsSeqsWhateverTheItemsLengths(
            @ForAll @Size(max = 20) List<@IntRange(max = 3) Integer> paddings,
            @ForAll @IntRange(min = 1, max = 200) int readBytes) {
        seen.clear();
        StringBuilder page = new StringBuilder("{\"items\":[");
        List<Long> seqs = new ArrayList<>();
        for (int padding : paddings) {
            seqs.add(250L + seqs.size());
            page.append("{\"id\":\"0123456789abcdef-%012x\"%s},".formatted(249L + seqs.size(), " ".repeat(padding)));
        }
        responses.expect(part -> {}, body -> TidelineFrames.readPage(body, seen::add));

        receive("HTTP/1.1 200 OK\r\ncontent-length: " + page.length() + "\r\n\r\n" + page, readBytes);

        assertThat(seen).isEqualTo(seqs);
    }

    @Example
    void aRefusalFailsWithItsBody() {
        assertThatThrownBy(() -> receive("HTTP/1.1 404 Not Found\r\nContent-Length: 4\r\n\r\ngone", 7))
                .hasMessage("HTTP 404: gone");
    }

    private static String chunked(String body, int chunkBytes) {
        StringBuilder response = new StringBuilder(CHUNKED);
        for (int at = 0; at < body.length(); at += chunkBytes) {
            String chunk = body.substring(at, Math.min(body.length(), at + chunkBytes));
            response.append("%x\r\n%s\r\n".formatted(chunk.length(), chunk));
        }
        return response + "0\r\n\r\n";
    }

    private void receive(String response, int readBytes) {
        byte[] bytes = response.getBytes(ISO_8859_1);
        Leftover leftover = new Leftover();
        ByteBuffer in = ByteBuffer.allocate(bytes.length + readBytes);
        for (int at = 0; at < bytes.length; at += readBytes) {
            in.clear().position(bytes.length).put(bytes, at, Math.min(readBytes, bytes.length - at));
            leftover.prependTo(in.flip().position(bytes.length));
            responses.parse(in);
            leftover.keep(in);
        }
    }
}
