package dev.tideline.client;

import dev.tideline.v1.Record;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A copy for a mirror with {@link CursorStore#inMemory}. Any thread may read it. */
public final class MemoryRecordCopy implements RecordCopy {
    private volatile Map<Name, Record> records = new ConcurrentHashMap<>();

    private record Name(String entity, String id) {}

    public Optional<Record> get(String entity, String id) {
        return Optional.ofNullable(records.get(new Name(entity, id)));
    }

    /** In no order. */
    public List<Record> all() {
        return List.copyOf(records.values());
    }

    @Override
    public void replaceAll(Iterator<Record> all) {
        Map<Name, Record> fresh = new ConcurrentHashMap<>();
        all.forEachRemaining(record -> fresh.put(new Name(record.getEntity(), record.getId()), record));
        records = fresh;
    }

    @Override
    public void put(Record record) {
        records.put(new Name(record.getEntity(), record.getId()), record);
    }

    @Override
    public void remove(String entity, String id) {
        records.remove(new Name(entity, id));
    }
}
