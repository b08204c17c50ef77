package dev.tideline.transport.json;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntConsumer;
import tools.jackson.core.io.NumberOutput;

/** A growing buffer of UTF-8 JSON. */
public final class JsonBytes {
    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);

    private static final int LONGEST_NUMBER = 20;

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

    public JsonBytes string(byte[] utf8, int offset, int length) {
        raw('"');
        int from = offset;
        for (int at = offset; at < offset + length; at++) {
            if (utf8[at] == '"' || utf8[at] == '\\' || (utf8[at] & 0xFF) < ' ') {
                raw(utf8, from, at - from).escape(utf8[at]);
                from = at + 1;
            }
        }
        return raw(utf8, from, offset + length - from).raw('"');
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

    private void escape(byte special) {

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
