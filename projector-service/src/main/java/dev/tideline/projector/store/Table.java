package dev.tideline.projector.store;

import com.google.protobuf.BytesValue;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import dev.tideline.domain.wire.Wire;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A kind of row. Its tag starts its keys and is stored for good, so no two tables may share one. */
public final class Table<V extends MessageLite> {
    private static final Set<Character> TAGS = ConcurrentHashMap.newKeySet();

    /** Reads a row of any table as its bytes. */
    static final Table<MessageLite> UNDECODED = new Table<>(
            '\0',
            BytesValue.getDefaultInstance(),
            bytes -> BytesValue.of(UnsafeByteOperations.unsafeWrap(bytes)),
            false);

    final char tag;
    final V empty;
    final Function<byte[], V> decoder;
    final boolean cached;

    private Table(char tag, V empty, Function<byte[], V> decoder, boolean cached) {
        if (!TAGS.add(tag)) {
            throw new IllegalStateException("Two tables have the tag " + tag);
        }
        this.tag = tag;
        this.empty = empty;
        this.decoder = decoder;
        this.cached = cached;
    }

    /** For rows that are read again and again. */
    public static <V extends MessageLite> Table<V> cached(char tag, V empty) {
        return new Table<>(tag, empty, decoderOf(empty), true);
    }

    /** For rows that would only push others out of the cache. */
    public static <V extends MessageLite> Table<V> uncached(char tag, V empty) {
        return new Table<>(tag, empty, decoderOf(empty), false);
    }

    /** As {@link #uncached}, for rows whose bytes are passed on at once. Keeping any of them keeps the whole row. */
    public static <V extends MessageLite> Table<V> ofBulk(char tag, V empty, Parser<V> parser) {
        return new Table<>(tag, empty, bytes -> Wire.decodeSharing(parser, bytes), false);
    }

    @SuppressWarnings("unchecked") // A message's parser parses that message's class.
    private static <V extends MessageLite> Function<byte[], V> decoderOf(V empty) {
        Parser<V> parser = (Parser<V>) empty.getParserForType();
        return bytes -> Wire.decode(parser, bytes);
    }
}
