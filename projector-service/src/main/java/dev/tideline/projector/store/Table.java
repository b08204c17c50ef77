package dev.tideline.projector.store;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A kind of row. Its tag starts its keys and is stored for good, so no two tables may share one. */
public final class Table<V extends MessageLite> {
    private static final Set<Character> TAGS = ConcurrentHashMap.newKeySet();

    final char tag;
    final V empty;
    final Parser<V> parser;
    final boolean cached;

    @SuppressWarnings("unchecked") // A message's parser parses that message's class.
    private Table(char tag, V empty, boolean cached) {
        if (!TAGS.add(tag)) {
            throw new IllegalStateException("Two tables have the tag " + tag);
        }
        this.tag = tag;
        this.empty = empty;
        this.parser = (Parser<V>) empty.getParserForType();
        this.cached = cached;
    }

    /** For rows that are read again and again. */
    public static <V extends MessageLite> Table<V> cached(char tag, V empty) {
        return new Table<>(tag, empty, true);
    }

    /** For rows that would only push others out of the cache. */
    public static <V extends MessageLite> Table<V> uncached(char tag, V empty) {
        return new Table<>(tag, empty, false);
    }
}
