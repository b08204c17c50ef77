package dev.tideline.domain.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class WireFieldsTest {
    @Property(tries = 200, seed = "1", shrinking = ShrinkingMode.OFF)
    void theWriterAndTheReaderAgreeWithProtobuf(@ForAll Random random) throws IOException {
        int field = 1 + (random.nextInt(1 << 28) >> random.nextInt(28));
        long number = random.nextLong() >> random.nextInt(64);
        byte[] content = new byte[random.nextInt(1 << random.nextInt(16))];
        random.nextBytes(content);
        ByteArrayOutputStream standard = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(standard);
        out.writeInt64(field, number);
        out.writeByteArray(field + 1, content);
        out.flush();
        assertThat(new WireWriter()
                        .varint(field, number)
                        .bytes(field + 1, content)
                        .toArray())
                .isEqualTo(standard.toByteArray());

        // A later schema may use types that none does now.
        out.writeDouble(1, 0.5);
        out.writeFloat(2, 0.5f);
        out.writeBool(3, true);
        out.flush();
        byte[] bytes = standard.toByteArray();
        WireReader in = new WireReader(bytes, 0, bytes.length);
        assertThat(in.next()).isEqualTo(field);
        assertThat(in.varint()).isEqualTo(number);
        assertThat(in.next()).isEqualTo(field + 1);
        assertThat(Arrays.copyOfRange(bytes, in.offset(), in.offset() + in.length()))
                .isEqualTo(content);
        assertThat(List.of(in.next(), in.next(), in.next(), in.next())).containsExactly(1, 2, 3, 0);
    }
}
