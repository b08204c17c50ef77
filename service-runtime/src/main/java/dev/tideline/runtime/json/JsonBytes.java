package dev.tideline.runtime.json;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntConsumer;
import tools.jackson.core.io.NumberOutput;

/** A growing buffer of UTF-8 JSON. */
public final class JsonBytes {
    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);
    private static final int LONGEST_ESCAPE = 6;
    private static final int LONGEST_NUMBER = 20;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long QUOTES = '"' * EACH_BYTE;
    private static final long BACKSLASHES = '\\' * EACH_BYTE;

    private final IntConsumer growth;
    private byte[] bytes;
    private int size;

    public JsonBytes(int capacity) {
        this(capacity, more -> {});
    }

    /** {@code growth} is told of the bytes that are about to be added to the buffer, and may refuse them. */
    public JsonBytes(int capacity, IntConsumer growth) {
        this.growth = growth;
        growth.accept(capacity);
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
        reserve(LONGEST_NUMBER);
        size = NumberOutput.outputLong(value, bytes, size);
        return this;
    }

    public JsonBytes string(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        return string(utf8, 0, utf8.length);
    }

    /** Copies eight bytes at a time, and keeps those before the first that needs escaping. */
    public JsonBytes string(byte[] utf8, int offset, int length) {
        reserve(length + 2 + Long.BYTES);
        byte[] into = bytes;
        int next = size;
        into[next++] = '"';
        int end = offset + length;
        for (int at = offset; at < end; ) {
            long word = at <= utf8.length - Long.BYTES ? (long) WORDS.get(utf8, at) : lastWord(utf8, at);
            WORDS.set(into, next, word);
            long special = below(word, ' ') | below(word ^ QUOTES, 1) | below(word ^ BACKSLASHES, 1);
            if (special == 0) {
                next += Math.min(Long.BYTES, end - at);
                at += Long.BYTES;
                continue;
            }
            int plain = Math.min(Long.numberOfTrailingZeros(special) / Byte.SIZE, end - at);
            next += plain;
            at += plain;
            if (at < end) {
                size = next;
                escape(utf8[at++]);
                reserve(end - at + 1 + Long.BYTES);
                into = bytes;
                next = size;
            }
        }
        into[next] = '"';
        size = next + 1;
        return this;
    }

    /** Appends a span of what is already written. */
    public JsonBytes repeat(int offset, int length) {
        return raw(bytes, offset, length);
    }

    /** Overwrites four bytes that are already written, most significant first. */
    public void putInt(int offset, int value) {
        toBuffer().putInt(offset, value);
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

    private static long lastWord(byte[] utf8, int at) {
        return (long) WORDS.get(Arrays.copyOfRange(utf8, at, at + Long.BYTES), 0);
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
            int capacity = Math.max(size + more, bytes.length + bytes.length / 2);
            growth.accept(capacity - bytes.length);
            bytes = Arrays.copyOf(bytes, capacity);
        }
    }
}
