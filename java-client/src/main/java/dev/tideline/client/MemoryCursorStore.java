package dev.tideline.client;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class MemoryCursorStore implements CursorStore {
    private volatile @Nullable String cursor;

    @Override
    public Optional<String> load() {
        return Optional.ofNullable(cursor);
    }

    @Override
    public void save(String cursor) {
        this.cursor = cursor;
    }
}
