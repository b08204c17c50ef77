package dev.tideline.domain.wire;

import com.google.protobuf.WireFormat;

/** Steps through the fields of one message. It trusts its input, so it is never given a caller's bytes. */
public final class WireReader {
    private final byte[] bytes;
    private final int end;
    private int at;
    private int fieldOffset;
    private int number;
    private long value;

    public WireReader(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        at = offset;
        end = offset + length;
    }

    /** Where a message's fields from a number on start, if they are in order. */
    public static int offsetOf(byte[] message, int from, int number) {
        WireReader fields = new WireReader(message, from, message.length - from);
        int field;
        do {
            field = fields.next();
        } while (field != 0 && field < number);
        return fields.fieldOffset();
    }

    /** Moves to the next field, and returns its number: 0 when there is none. */
    public int next() {
        fieldOffset = at;
        if (at >= end) {
            number = 0;
            return 0;
        }
        int tag = (int) readVarint();
        number = WireFormat.getTagFieldNumber(tag);
        switch (WireFormat.getTagWireType(tag)) {
            case WireFormat.WIRETYPE_LENGTH_DELIMITED -> {
                value = readVarint();
                at += (int) value;
            }
            case WireFormat.WIRETYPE_VARINT -> value = readVarint();
            case WireFormat.WIRETYPE_FIXED64 -> at += Long.BYTES;
            case WireFormat.WIRETYPE_FIXED32 -> at += Integer.BYTES;
            default -> throw new IllegalStateException("Stored protobuf is damaged at tag " + tag);
        }
        return number;
    }

    /** Moves to the field that starts at an offset. */
    public int nextAt(int offset) {
        at = offset;
        return next();
    }

    public int number() {
        return number;
    }

    /** Where the field starts, with its tag. */
    public int fieldOffset() {
        return fieldOffset;
    }

    public long varint() {
        return value;
    }

    /** What the offsets point into. Not a copy. */
    public byte[] bytes() {
        return bytes;
    }

    /** Where the content of a string, bytes or message field starts. */
    public int offset() {
        return at - length();
    }

    public int length() {
        return (int) value;
    }

    /** A reader of the message that this field holds. */
    public WireReader nested() {
        return new WireReader(bytes, offset(), length());
    }

    private long readVarint() {
        byte next = bytes[at++];
        long sum = next & 0x7F;
        for (int shift = 7; next < 0; shift += 7) {
            next = bytes[at++];
            sum |= (long) (next & 0x7F) << shift;
        }
        return sum;
    }
}
