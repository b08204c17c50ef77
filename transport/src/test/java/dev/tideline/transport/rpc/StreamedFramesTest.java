package dev.tideline.transport.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.Refusal;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class StreamedFramesTest {
    private static ByteBuf room() {
        return Unpooled.wrappedBuffer(new byte[64]).clear();
    }

    @Property(seed = "1", tries = 200)
    void messagesComeOutWholeHoweverTheBodyIsCut(
            @ForAll @Size(max = 8) List<@Size(max = 20) List<Byte>> contents,
            @ForAll @IntRange(min = 1, max = 30) int pieceBytes) {
        List<byte[]> messages =
                contents.stream().map(StreamedFramesTest::toArray).toList();
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        messages.forEach(message -> joined.writeBytes(Frames.wrap(0, message)));
        byte[] body = joined.toByteArray();

        ByteBuf pending = room();
        List<byte[]> read = new ArrayList<>();
        for (int at = 0; at < body.length; at += pieceBytes) {
            Frames.completedBy(Arrays.copyOfRange(body, at, Math.min(body.length, at + pieceBytes)), pending)
                    .forEach(frame -> read.add(Frames.unwrap(frame, null)));
        }
        assertThat(read).containsExactlyElementsOf(messages);
    }

    private static byte[] toArray(List<Byte> content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        content.forEach(bytes::write);
        return bytes.toByteArray();
    }

    @Example
    void aFrameThatCannotFitIsRefused() {
        ByteBuf pending = room();
        assertThat(Frames.completedBy(new byte[] {0, -1, -1, -1, -1}, pending)).isEmpty();
        assertThatThrownBy(() -> Frames.completedBy(new byte[60], pending)).isInstanceOf(Refusal.class);
    }
}
