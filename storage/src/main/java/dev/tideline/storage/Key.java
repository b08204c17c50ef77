package dev.tideline.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A store key. Keys sort as unsigned bytes, and no part is a prefix of a different one. */
public final class Key implements Comparable<Key> {
    public static final Key ROOT = new Key(new byte[0]);

    /** UTF-8 never holds this byte. */
    private static final byte END_OF_TEXT = (byte) 0xFF;

    private final byte[] bytes;
    private int hash;

    /** Takes over the array. */
    public Key(byte[] bytes) {
        this.bytes = bytes;
    }

    public Key tag(char tag) {
        byte[] longer = Arrays.copyOf(bytes, bytes.length + 1);
        longer[bytes.length] = (byte) tag;
        return new Key(longer);
    }

    public Key plus(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        return new Key(extended(utf8.length + 1).put(utf8).put(END_OF_TEXT).array());
    }

    public Key plus(long number) {
        return new Key(extended(Long.BYTES).putLong(number).array());
    }

    public Key plus(byte[] suffix) {
        return new Key(extended(suffix.length).put(suffix).array());
    }

    /** The first key after this one. */
    public Key next() {
        return tag('\0');
    }

    /** The first key after all that start with this one. */
    public Key end() {
        int length = bytes.length;
        while (bytes[length - 1] == (byte) 0xFF) {
            length--;
        }
        byte[] end = Arrays.copyOf(bytes, length);
        end[length - 1]++;
        return new Key(end);
    }

    public boolean startsWith(Key prefix) {
        int length = prefix.bytes.length;
        return bytes.length >= length && Arrays.equals(bytes, 0, length, prefix.bytes, 0, length);
    }

    public byte[] after(Key prefix) {
        return Arrays.copyOfRange(bytes, prefix.bytes.length, bytes.length);
    }

    /** The number that the key ends with. */
    public long lastNumber() {
        return ByteBuffer.wrap(bytes).getLong(bytes.length - Long.BYTES);
    }

    /** The start of a key that begins with so many texts. */
    public Key throughTexts(int count) {
        int length = 0;
        for (int left = count; left > 0; length++) {
            left -= bytes[length] == END_OF_TEXT ? 1 : 0;
        }
        return new Key(Arrays.copyOf(bytes, length));
    }

    public Key withoutLastNumber() {
        return new Key(Arrays.copyOf(bytes, bytes.length - Long.BYTES));
    }

    public Key orLater(Key other) {
        return compareTo(other) >= 0 ? this : other;
    }

    /** Not a copy. */
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public int compareTo(Key other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
        if (hash == 0) {
            // Arrays.hashCode collides heavily on keys that differ only in a big-endian number.
            int mixed = 0;
            for (byte next : bytes) {
                mixed = (mixed ^ next) * 0x01000193;
            }
            hash = mixed;
        }
        return hash;
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes);
    }

    private ByteBuffer extended(int more) {
        return ByteBuffer.allocate(bytes.length + more).put(bytes);
    }
}
