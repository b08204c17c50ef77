package dev.tideline.cli.upload;

import dev.tideline.domain.failure.Refusal;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.zip.GZIPInputStream;
import tools.jackson.core.JsonEncoding;
import tools.jackson.core.io.ContentReference;
import tools.jackson.core.json.ByteSourceJsonBootstrapper;
import tools.jackson.core.json.JsonFactory;

/** The characters of a plain or gzipped input. It holds on to the latest, so that a payload can be cut out as written. */
final class InputText extends Reader {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int MAX_HELD_CHARS = 32 << 20;
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    /** Half a surrogate pair, which no valid bytes give. A decoder that failed instead could not say in which event. */
    private static final char UNDECODABLE = '\uDFFF';

    private final Charset charset;
    private final Reader decoded;
    private final StringBuilder held = new StringBuilder();
    private long heldFrom;
    private char previous = '\n';

    /** Jackson knows JSON's encodings by their first four bytes. */
    private static final class Encodings extends JsonFactory {
        private static final long serialVersionUID = 1;

        JsonEncoding of(byte[] start) {
            return new ByteSourceJsonBootstrapper(
                            _createContext(ContentReference.unknown(), false), start, 0, start.length)
                    .detectEncoding();
        }
    }

    InputText(InputStream input) throws IOException {
        PushbackInputStream bytes = new PushbackInputStream(unzipped(input), 4) {
            // The decoder then hands over what it has, and does not wait on a pipe for more.
            @Override
            public int available() {
                return 0;
            }
        };
        byte[] start = bytes.readNBytes(4);
        bytes.unread(start);
        charset = Charset.forName(new Encodings().of(start).getJavaName());
        decoded = new InputStreamReader(
                bytes,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(UNDECODABLE)));
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        if (held.length() > MAX_HELD_CHARS) {
            throw Refusal.invalid("the event is longer than 32 MiB");
        }
        int count = decoded.read(into, offset, length);
        for (int at = offset; at < offset + count; previous = into[at++]) {
            // Files that were joined with cat have a mark on later lines too.
            if (into[at] == BYTE_ORDER_MARK && (previous == '\n' || previous == '\r')) {
                into[at] = ' ';
            }
        }
        held.append(into, offset, Math.max(0, count));
        return count;
    }

    /** By offsets in the whole input. Refuses what was not valid in its encoding. */
    String between(long from, long to) {
        String text = held.substring((int) (from - heldFrom), (int) (to - heldFrom));
        if (text.indexOf(UNDECODABLE) >= 0 && text.codePoints().anyMatch(point -> point == UNDECODABLE)) {
            throw Refusal.invalid("the text is not valid " + charset + "; save the file as UTF-8");
        }
        return text;
    }

    void forgetBefore(long offset) {
        if (offset - heldFrom > BUFFER_BYTES) {
            held.delete(0, (int) (offset - heldFrom));
            heldFrom = offset;
        }
    }

    /** Whoever opened the input closes it. */
    @Override
    public void close() {}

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
}
