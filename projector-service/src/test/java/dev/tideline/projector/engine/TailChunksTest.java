package dev.tideline.projector.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tideline.internal.TailChunk;
import dev.tideline.projector.rows.TailChunkRow;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class TailChunksTest {
    @Property(tries = 200, seed = "1", shrinking = ShrinkingMode.OFF)
    void unpacksWhatWasPacked(@ForAll Random random) {
        List<ByteString> events = Stream.generate(() -> ByteString.copyFromUtf8(
                        "x".repeat(random.nextInt(3) * 400) + Integer.toBinaryString(random.nextInt(32))))
                .limit(random.nextInt(30))
                .distinct()
                .toList();

        assertThat(TailChunks.unpack(TailChunks.pack(events).build())).isEqualTo(events);
    }

    @Example
    void aRowWithoutSharedLengthsHoldsWholeEvents() throws IOException {
        List<ByteString> events = List.of(ByteString.copyFromUtf8("event 1"), ByteString.copyFromUtf8("event 2"));
        byte[] stored = TailChunk.newBuilder().addAllEvents(events).build().toByteArray();

        assertThat(TailChunks.unpack(TailChunkRow.parseFrom(stored))).isEqualTo(events);
    }
}
