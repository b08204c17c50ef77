package dev.tideline.transport.rpc;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.transport.http.Exchange;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** The one compression that calls may use. */
final class Gzip {
    static final String NAME = "gzip";

    /** How far the format can shrink anything. */
    static final int MAX_RATIO = 1032;

    private static final Pattern ACCEPTANCE = Pattern.compile("(?i)\\s*gzip\\s*(;\\s*q=(1|0\\.0*[1-9])[0-9.]*\\s*)?");

    private Gzip() {}

    /** By the values of an Accept-Encoding header, in which a weight of 0 is a refusal. */
    static boolean isAccepted(List<String> headers) {
        return headers.stream()
                .flatMap(header -> Stream.of(header.split(",", -1)))
                .anyMatch(ACCEPTANCE.asMatchPredicate());
    }

    /** The limit on a request applies to what it inflates to. */
    static byte[] inflate(byte[] bytes, @Nullable String compression) {
        if (compression == null || compression.equalsIgnoreCase("identity")) {
            return bytes;
        }
        if (!compression.equalsIgnoreCase(NAME)) {
            throw Code.UNIMPLEMENTED.because(
                    "compression " + Refusal.quote(compression) + " is not supported; gzip is");
        }
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
            byte[] inflated = in.readNBytes(Exchange.MAX_BODY_BYTES + 1);
            if (inflated.length > Exchange.MAX_BODY_BYTES) {
                throw Exchange.tooLarge();
            }
            return inflated;
        } catch (IOException e) {
            throw Refusal.invalid("the body is not valid gzip");
        }
    }

    static ByteBuffer deflate(ByteBuffer bytes) {
        ByteArrayOutputStream deflated = new ByteArrayOutputStream(bytes.remaining() / 4);
        try (OutputStream out = new FastGzipStream(deflated)) {
            out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.wrap(deflated.toByteArray());
    }

    private static final class FastGzipStream extends GZIPOutputStream {
        FastGzipStream(OutputStream out) throws IOException {
            super(out, 8192);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
