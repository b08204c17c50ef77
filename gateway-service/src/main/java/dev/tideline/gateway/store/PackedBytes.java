package dev.tideline.gateway.store;

import java.nio.ByteBuffer;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Factory;

/**
 * How a block lies in RocksDB: each append is compressed first, so compaction moves a fraction of the bytes. A piece is
 * its two lengths, plain and packed, and then LZ4.
 */
public final class PackedBytes {
    private static final int HEADER = 2 * Integer.BYTES;
    private static final LZ4Factory LZ4 = LZ4Factory.fastestInstance();

    private PackedBytes() {}

    static byte[] pack(byte[] plain) {
        byte[] piece = new byte[HEADER + LZ4.fastCompressor().maxCompressedLength(plain.length)];
        int length = LZ4.fastCompressor().compress(plain, 0, plain.length, piece, HEADER);
        ByteBuffer.wrap(piece).putInt(plain.length).putInt(length);
        return Arrays.copyOf(piece, HEADER + length);
    }

    /** The plain bytes of pieces that follow one another. */
    public static byte[] unpack(byte[] pieces) {
        ByteBuffer in = ByteBuffer.wrap(pieces);
        int total = 0;
        for (int at = 0; at < pieces.length; at += HEADER + in.getInt(at + Integer.BYTES)) {
            total += in.getInt(at);
        }
        byte[] plain = new byte[total];
        for (int at = 0, size = 0; at < pieces.length; at += HEADER + in.getInt(at + Integer.BYTES)) {
            size += LZ4.safeDecompressor().decompress(pieces, at + HEADER, in.getInt(at + Integer.BYTES), plain, size);
        }
        return plain;
    }
}
