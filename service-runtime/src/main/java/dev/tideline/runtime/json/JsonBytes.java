package dev.tideline.runtime.json;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A growing buffer of UTF-8 JSON. */
public final class JsonBytes {
    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);
    private static final int LONGEST_ESCAPE = 6;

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
        return raw(Long.toString(value));
    }

    public JsonBytes string(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        return string(utf8, 0, utf8.length);
    }

    public JsonBytes string(byte[] utf8, int offset, int length) {
        raw('"');
        int plainFrom = offset;
        for (int at = offset; at < offset + length; at++) {
            byte next = utf8[at];
            if (next == '"' || next == '\\' || (next & 0xE0) == 0) {
                raw(utf8, plainFrom, at - plainFrom).escape(next);
                plainFrom = at + 1;
            }
        }
        return raw(utf8, plainFrom, offset + length - plainFrom).raw('"');
    }

    /** Appends a span of what is already written. */
    public JsonBytes repeat(int offset, int length) {
        return raw(bytes, offset, length);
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
