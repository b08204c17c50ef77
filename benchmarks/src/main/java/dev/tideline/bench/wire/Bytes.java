package dev.tideline.bench.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** Looks into a buffer without moving its position. */
public final class Bytes {
    private Bytes() {}

    public static String text(ByteBuffer in) {
        return text(in, in.position(), in.limit());
    }

    static String text(ByteBuffer in, int from, int to) {
        return UTF_8.decode(in.slice(from, to - from)).toString();
    }

    /** The index after the next line feed, or -1. */
    static int lineEnd(ByteBuffer in, int from) {
        for (int at = from; at < in.limit(); at++) {
            if (in.get(at) == '\n') {
                return at + 1;
            }
        }
        return -1;
    }

    /** The index after the first match between the two indexes, or -1. */
    static int after(ByteBuffer in, int from, int to, String ascii) {
        char first = ascii.charAt(0);
        for (int at = from; at <= to - ascii.length(); at++) {
            if (in.get(at) == first && matches(in, at, ascii)) {
                return at + ascii.length();
            }
        }
        return -1;
    }

    static boolean matches(ByteBuffer in, int at, String ascii) {
        if (at + ascii.length() > in.limit()) {
            return false;
        }
        for (int i = 0; i < ascii.length(); i++) {
            if (in.get(at + i) != ascii.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** The index after the nearest separator before the given index. */
    static int fieldStart(ByteBuffer in, int before, char separator) {
        int at = before;
        while (in.get(at - 1) != separator) {
            at--;
        }
        return at;
    }

    /** The digits up to the first byte that is not one. */
    static long decimal(ByteBuffer in, int at) {
        long value = 0;
        for (int digit = in.get(at) - '0'; digit >= 0 && digit <= 9; digit = in.get(++at) - '0') {
            value = value * 10 + digit;
        }
        return value;
    }

    static long hex(ByteBuffer in, int at) {
        long value = 0;
        for (int digit = Character.digit(in.get(at), 16); digit >= 0; digit = Character.digit(in.get(++at), 16)) {
            value = value << 4 | digit;
        }
        return value;
    }
}
