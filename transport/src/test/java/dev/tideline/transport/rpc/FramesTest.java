package dev.tideline.transport.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.Fuzz;
import dev.tideline.domain.failure.Code;
import java.nio.ByteBuffer;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.Size;

class FramesTest {
    private static final int LIMIT = 4 * 1024 * 1024;

    @Property(tries = 200, seed = "1")
    void unwrapsWhatItWraps(@ForAll byte[] message) {
        assertThat(Frames.unwrap(Frames.wrap(0, message), Gzip.NAME)).isEqualTo(message);
        assertThat(Frames.unwrap(compressed(message), Gzip.NAME)).isEqualTo(message);
    }

    @Property(tries = 2000, seed = "1", shrinking = ShrinkingMode.OFF)
    void aDamagedFrameIsRefusedOrKeepsItsLength(@ForAll @Size(max = 12) byte[] message, @ForAll Random random) {
        byte[] damaged = Fuzz.damage(Frames.wrap(0, message), random);

        Fuzz.unlessInvalid(() -> Frames.unwrap(damaged, Gzip.NAME))
                .ifPresent(read -> assertThat(read).hasSize(damaged.length - Frames.HEADER_BYTES));
    }

    @Property(tries = 2000, seed = "1", shrinking = ShrinkingMode.OFF)
    void damagedGzipIsRefusedOrGivesTheSameMessage(@ForAll @Size(max = 60) byte[] message, @ForAll Random random) {
        byte[] damaged = Fuzz.damage(deflate(message), random);

        Fuzz.unlessInvalid(() -> Gzip.inflate(damaged, Gzip.NAME))
                .ifPresent(read -> assertThat(read).isEqualTo(message));
    }

    @Example
    void theLimitOfARequestAppliesToWhatItInflatesTo() {
        assertThat(Frames.unwrap(compressed(new byte[LIMIT]), Gzip.NAME)).hasSize(LIMIT);
        assertThatThrownBy(() -> Frames.unwrap(compressed(new byte[LIMIT + 1]), Gzip.NAME))
                .hasFieldOrPropertyWithValue("code", Code.RESOURCE_EXHAUSTED)
                .hasMessageContaining("4 MiB");
    }

    @Example
    void anotherCompressionIsNamed() {
        assertThatThrownBy(() -> Frames.unwrap(compressed(new byte[1]), "br"))
                .hasFieldOrPropertyWithValue("code", Code.UNIMPLEMENTED)
                .hasMessageContaining("'br'");
    }

    private static byte[] compressed(byte[] message) {
        return Frames.wrap(Frames.COMPRESSED, deflate(message));
    }

    private static byte[] deflate(byte[] bytes) {
        return Gzip.deflate(ByteBuffer.wrap(bytes)).array();
    }
}
