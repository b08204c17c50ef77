package dev.tideline.projector.repeat;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.google.protobuf.ByteString;

/** Bytes as their difference from similar ones: Zstandard, with the others as its dictionary. */
final class Deltas {
    private Deltas() {}

    static ByteString between(ByteString base, ByteString content) {
        try (ZstdCompressCtx zstd = new ZstdCompressCtx()) {
            return ByteString.copyFrom(zstd.loadDict(base.toByteArray()).compress(content.toByteArray()));
        }
    }

    static ByteString apply(ByteString base, ByteString difference) {
        byte[] frame = difference.toByteArray();
        try (ZstdDecompressCtx zstd = new ZstdDecompressCtx()) {
            return ByteString.copyFrom(
                    zstd.loadDict(base.toByteArray()).decompress(frame, (int) Zstd.getFrameContentSize(frame)));
        }
    }
}
