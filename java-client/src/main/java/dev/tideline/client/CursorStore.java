package dev.tideline.client;

import java.nio.file.Path;
import java.util.Optional;

/** Where a follower keeps its cursor. An empty string is a cursor too: before the oldest event kept. */
public interface CursorStore {
    /** Empty before the first bootstrap has finished. */
    Optional<String> load();

    void save(String cursor);

    static CursorStore inMemory() {
        return new MemoryCursorStore();
    }

    /** In memory, and with no first bootstrap. */
    static CursorStore startingAfter(String cursor) {
        CursorStore store = inMemory();
        store.save(cursor);
        return store;
    }

    /** The file's directory must exist. */
    static CursorStore inFile(Path file) {
        return new FileCursorStore(file);
    }
}
