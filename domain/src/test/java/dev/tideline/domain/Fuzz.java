package dev.tideline.domain;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;

/** Damages valid input, which gets much further into a parser than noise does. */
public final class Fuzz {
    private static final byte[] TELLING = "{}[]\":,\\-+.eE019untf \0".getBytes(US_ASCII);

    private Fuzz() {}

    public static byte[] damage(byte[] valid, Random random) {
        ByteString bytes = ByteString.copyFrom(valid);
        for (int cuts = 1 + random.nextInt(3); cuts > 0; cuts--) {
            int from = random.nextInt(bytes.size() + 1);
            int to = Math.min(bytes.size(), from + random.nextInt(random.nextInt(10) == 0 ? 1000 : 3));
            byte[] insert = new byte[random.nextInt(3)];
            for (int at = 0; at < insert.length; at++) {
                insert[at] = random.nextInt(4) == 0 ? (byte) random.nextInt() : TELLING[random.nextInt(TELLING.length)];
            }
            bytes = bytes.substring(0, from).concat(ByteString.copyFrom(insert)).concat(bytes.substring(to));
        }
        return bytes.toByteArray();
    }

    /** Empty if the parser refused its input as invalid. Any other failure is the test's. */
    public static <T> Optional<T> unlessInvalid(Supplier<T> parser) {
        try {
            return Optional.of(parser.get());
        } catch (Refusal refusal) {
            assertThat(refusal.code()).isEqualTo(Code.INVALID_ARGUMENT);
            return Optional.empty();
        }
    }
}
