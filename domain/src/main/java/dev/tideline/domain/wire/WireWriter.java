package dev.tideline.domain.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import java.util.Arrays;

/** Writes fields into a buffer that grows, and that can be used again. A default value is the caller's to leave out. */
public final class WireWriter {
    private static final int LONGEST_TAG_AND_VARINT = 15;

    private byte[] bytes = new byte[512];
    private int size;

    public WireWriter clear() {
        return keep(0);
    }

    /** Drops all but the first bytes. */
    public WireWriter keep(int length) {
        size = length;
        return this;
    }

    public WireWriter varint(int field, long value) {
        reserve(0);
        putVarint((field << 3) | WireFormat.WIRETYPE_VARINT);
        putVarint(value);
        return this;
    }

    /** Starts a string, bytes or message field. Exactly {@code length} bytes must follow. */
    public WireWriter open(int field, int length) {
        reserve(0);
        putVarint((field << 3) | WireFormat.WIRETYPE_LENGTH_DELIMITED);
        putVarint(length);
        return this;
    }

    public WireWriter string(int field, String value) {
        return bytes(field, value.getBytes(UTF_8));
    }

    public WireWriter bytes(int field, byte[] value) {
        return bytes(field, value, 0, value.length);
    }

    public WireWriter bytes(int field, byte[] source, int offset, int length) {
        return open(field, length).raw(source, offset, length);
    }

    /** Appends what is already encoded. */
    public WireWriter raw(byte[] encoded) {
        return raw(encoded, 0, encoded.length);
    }

    public WireWriter raw(ByteString encoded) {
        reserve(encoded.size());
        encoded.copyTo(bytes, size);
        size += encoded.size();
        return this;
    }

    public WireWriter message(int field, WireWriter content) {
        return bytes(field, content.bytes, 0, content.size);
    }

    public int size() {
        return size;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    public ByteString toByteString() {
        return ByteString.copyFrom(bytes, 0, size);
    }

    /** Not a copy, so nothing more may be written. */
    public ByteString finish() {
        return UnsafeByteOperations.unsafeWrap(bytes, 0, size);
    }

    private WireWriter raw(byte[] source, int offset, int length) {
        reserve(length);
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
        return this;
    }

    private void putVarint(long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
    }

    public void reserve(int more) {
        int needed = size + more + LONGEST_TAG_AND_VARINT;
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(needed, 2 * bytes.length));
        }
    }
}
