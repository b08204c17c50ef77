package dev.tideline.client;

import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.GetRecordsRequest;
import dev.tideline.v1.PutRecordRequest;
import dev.tideline.v1.Record;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The records of a {@link Projection}, with the changes that it has yet to commit. One event may change up to 99. */
public final class ProjectedRecords {
    /** An Append also has the checkpoint. */
    private static final int MAX_CHANGES = 99;

    /** A request has 4 MiB, and a patch may hold both the old names and the new fields. */
    private static final int MAX_BYTES = 2 * 1024 * 1024;

    private final TidelineClient client;
    private final Map<Name, Optional<String>> stored = new HashMap<>();

    // The changes of earlier events, and of the present one. An empty change is a deletion.
    private final Map<Name, Optional<PutRecordRequest>> accepted = new LinkedHashMap<>();
    private final Map<Name, Optional<PutRecordRequest>> latest = new LinkedHashMap<>();

    private record Name(String entity, String id) {}

    ProjectedRecords(TidelineClient client) {
        this.client = client;
    }

    /** A record's fields, as a JSON object. */
    public Optional<String> get(String entity, String id) {
        Name name = new Name(entity, id);
        Map<Name, Optional<PutRecordRequest>> changes = latest.containsKey(name) ? latest : accepted;
        return changes.containsKey(name) ? changes.get(name).map(PutRecordRequest::getFields) : stored(name);
    }

    /** Replaces a record's fields, or creates one that only staff see. */
    public void put(String entity, String id, String fields) {
        put(PutRecordRequest.newBuilder()
                .setEntity(entity)
                .setId(id)
                .setFields(fields)
                .build());
    }

    /** The same in any scope. Its {@code fields} are the whole record and not a patch. */
    public void put(PutRecordRequest record) {
        Name name = new Name(record.getEntity(), record.getId());
        Optional<PutRecordRequest> earlier = latest.getOrDefault(name, accepted.getOrDefault(name, Optional.empty()));
        if (latest.containsKey(name) && earlier.isEmpty()) {
            throw new IllegalStateException("One event cannot delete a record and put it again");
        }
        // Its scope stays as the earlier put gave it.
        latest.put(
                name,
                Optional.of(earlier.map(put -> put.toBuilder().mergeFrom(record).build())
                        .orElse(record)));
    }

    /** It may name a record that does not exist. */
    public void delete(String entity, String id) {
        latest.put(new Name(entity, id), Optional.empty());
    }

    /** Whether the present event's changes can commit together with the earlier ones. */
    boolean latestFit() {
        // A deletion erases, and frees the scope, so it must be committed before the record is made again.
        if (latest.keySet().stream()
                .anyMatch(
                        name -> accepted.containsKey(name) && accepted.get(name).isEmpty())) {
            return false;
        }
        Map<Name, Optional<PutRecordRequest>> all = new HashMap<>(accepted);
        all.putAll(latest);
        long bytes = all.entrySet().stream()
                .mapToLong(change -> change.getValue()
                                .map(PutRecordRequest::getSerializedSize)
                                .orElse(0)
                        + (long) stored(change.getKey()).orElse("").length())
                .sum();
        return accepted.isEmpty() || (all.size() <= MAX_CHANGES && bytes <= MAX_BYTES);
    }

    void acceptLatest() {
        accepted.putAll(latest);
        latest.clear();
    }

    /** The earlier events' changes, which count as stored from now on. */
    AppendRequest.Builder takeAccepted() {
        AppendRequest.Builder append = AppendRequest.newBuilder();
        accepted.forEach((name, change) -> {
            Optional<String> before = stored(name);
            if (change.isPresent()) {
                String fields = change.get().getFields();
                append.addPutRecords(change.get().toBuilder()
                        .setFields(
                                before.map(old -> Replacement.of(old, fields)).orElse(fields)));
            } else if (before.isPresent()) {
                append.addDeleteRecordsBuilder().setEntity(name.entity()).setId(name.id());
            }
            stored.put(name, change.map(PutRecordRequest::getFields));
        });
        accepted.clear();
        return append;
    }

    private Optional<String> stored(Name name) {
        return stored.computeIfAbsent(
                name, absent -> find(client, name.entity(), name.id()).map(Record::getFields));
    }

    static Optional<Record> find(TidelineClient client, String entity, String id) {
        return client
                .read(
                        Query.GET_RECORDS,
                        GetRecordsRequest.newBuilder()
                                .setEntity(entity)
                                .addIds(id)
                                .build())
                .getRecordsList()
                .stream()
                .findFirst();
    }
}
