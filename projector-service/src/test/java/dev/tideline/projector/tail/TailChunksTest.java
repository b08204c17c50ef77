package dev.tideline.projector.tail;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tideline.projector.rows.TailChunkRow;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TailChunksTest {
    private static final List<ByteString> EVENTS = texts("event 10", "event 11", "other");

    @Test
    void aRowHoldsWholeEvents() {
        assertThat(TailChunks.unpack(
                        TailChunkRow.newBuilder().addAllRests(EVENTS).build()))
                .isEqualTo(EVENTS);
    }

    @Test
    void aRowOfFormat2IsJoinedAgain() {
        TailChunkRow row = TailChunkRow.newBuilder()
                .addAllRests(texts("event 10", "1", "other"))
                .addAllSharedLengths(List.of(0, 7, 0))
                .build();

        assertThat(TailChunks.unpack(row)).isEqualTo(EVENTS);
    }

    private static List<ByteString> texts(String... texts) {
        return Stream.of(texts).map(ByteString::copyFromUtf8).toList();
    }
}
