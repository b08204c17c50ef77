package dev.tideline.cli.upload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.runtime.failure.Refusal;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The events of a plain or gzipped input, each checked as the server would check it. */
final class NdjsonReader {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int MAX_LINE_BYTES = 32 << 20;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final BufferedReader lines;
    private final CharsetDecoder utf8 = UTF_8.newDecoder();
    private long linesRead;
    private long bytesSinceLineEnd;

    NdjsonReader(InputStream input) throws IOException {
        // Latin-1 keeps each byte. Decoding a line at a time lets bad UTF-8 be named by its line.
        lines = new BufferedReader(new InputStreamReader(new LineLimit(unzipped(input)), ISO_8859_1), BUFFER_BYTES);
    }

    /** Null at the end. */
    @Nullable
    NumberedEvent next() throws IOException {
        for (String bytes = lines.readLine(); bytes != null; bytes = lines.readLine()) {
            linesRead++;
            bytesSinceLineEnd = 0;
            try {
                String text =
                        utf8.decode(ByteBuffer.wrap(bytes.getBytes(ISO_8859_1))).toString();
                // Files that were joined with cat have a mark on later lines too.
                String json = text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
                if (!json.isBlank()) {
                    return new NumberedEvent(linesRead, EventJson.parse(json));
                }
            } catch (CharacterCodingException e) {
                throw new BadLine(linesRead, "the text is not valid UTF-8; save the file as UTF-8");
            } catch (Refusal refusal) {
                throw new BadLine(linesRead, refusal.getMessage());
            }
        }
        return null;
    }

    private static InputStream unzipped(InputStream input) throws IOException {
        InputStream buffered = new BufferedInputStream(input, BUFFER_BYTES) {
            // GZIPInputStream takes 0 for the end, and would drop the later members that a slow pipe has yet to bring.
            @Override
            public synchronized int available() {
                return 1;
            }
        };
        buffered.mark(2);
        boolean gzip = (buffered.read() | buffered.read() << 8) == GZIPInputStream.GZIP_MAGIC;
        buffered.reset();
        return gzip ? new GZIPInputStream(buffered, BUFFER_BYTES) : buffered;
    }

    /** Stops an input with no line ends before it fills the heap. */
    private final class LineLimit extends FilterInputStream {
        LineLimit(InputStream input) {
            super(input);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (bytesSinceLineEnd > MAX_LINE_BYTES) {
                throw new BadLine(linesRead + 1, "the line is longer than 32 MiB; write one event a line");
            }
            int count = super.read(into, offset, length);
            bytesSinceLineEnd += count;
            return count;
        }
    }
}
