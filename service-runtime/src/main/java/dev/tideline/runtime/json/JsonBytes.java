package dev.tideline.runtime.json;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing buffer of UTF-8 JSON. */
public final class JsonBytes {
    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);
    private static final int LONGEST_ESCAPE = 6;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final int LONGEST_NUMBER = 20;

    private byte[] bytes;
    private int size;

    public JsonBytes(int capacity) {
        bytes = new byte[capacity];
    }

    /** Text that is already JSON, for {@link #raw(byte[])}. */
    public static byte[] literal(String json) {
        return json.getBytes(UTF_8);
    }

    public JsonBytes raw(char ascii) {
        reserve(1);
        bytes[size++] = (byte) ascii;
        return this;
    }

    public JsonBytes raw(byte[] json) {
        return raw(json, 0, json.length);
    }

    public JsonBytes raw(byte[] json, int offset, int length) {
        reserve(length);
        System.arraycopy(json, offset, bytes, size, length);
        size += length;
        return this;
    }

    public JsonBytes raw(String json) {
        return raw(literal(json));
    }

    public JsonBytes number(long value) {
        if (value < 0) {
            return raw(Long.toString(value));
        }
        reserve(LONGEST_NUMBER);
        size++;
        for (long bound = 10; bound <= value && bound > 0; bound = bound > Long.MAX_VALUE / 10 ? -1 : 10 * bound) {
            size++;
        }
        int at = size;
        long rest = value;
        do {
            bytes[--at] = (byte) ('0' + rest % 10);
            rest /= 10;
        } while (rest > 0);
        return this;
    }

    public JsonBytes string(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        return string(utf8, 0, utf8.length);
    }

    public JsonBytes string(byte[] utf8, int offset, int length) {
        raw('"');
        int end = offset + length;
        int at = offset;
        while (true) {
            int plain = plainLength(utf8, at, end);
            raw(utf8, at, plain);
            at += plain;
            if (at == end) {
                return raw('"');
            }
            escape(utf8[at++]);
        }
    }

    /** Appends a span of what is already written. */
    public JsonBytes repeat(int offset, int length) {
        return raw(bytes, offset, length);
    }

    /** Overwrites four bytes that are already written, most significant first. */
    public void putInt(int offset, int value) {
        ByteBuffer.wrap(bytes).putInt(offset, value);
    }

    public JsonBytes clear() {
        size = 0;
        return this;
    }

    public int size() {
        return size;
    }

    /** Not a copy. */
    public ByteBuffer toBuffer() {
        return ByteBuffer.wrap(bytes, 0, size);
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** How many bytes come before the first that needs escaping. It looks at eight at once. */
    private static int plainLength(byte[] utf8, int from, int end) {
        int at = from;
        for (; at < end && at <= utf8.length - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(utf8, at);
            long special = below(word, ' ') | below(word ^ ('"' * EACH_BYTE), 1) | below(word ^ ('\\' * EACH_BYTE), 1);
            if (special != 0) {
                return Math.min(end, at + Long.numberOfTrailingZeros(special) / Byte.SIZE) - from;
            }
        }
        while (at < end && utf8[at] != '"' && utf8[at] != '\\' && (utf8[at] & 0xE0) != 0) {
            at++;
        }
        return Math.min(end, at) - from;
    }

    /** Sets the top bit of the first byte that is below a bound, and perhaps of later ones. */
    private static long below(long word, int bound) {
        return (word - bound * EACH_BYTE) & ~word & (EACH_BYTE << 7);
    }

    private void escape(byte special) {
        reserve(LONGEST_ESCAPE);
        raw('\\');
        switch (special) {
            case '"', '\\' -> raw((char) special);
            case '\n' -> raw('n');
            default -> raw('u').raw('0').raw('0').raw(HEX, special >> 4, 1).raw(HEX, special & 15, 1);
        }
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
        }
    }
}
