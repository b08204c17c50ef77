package dev.tideline.client;

import dev.tideline.v1.Change;
import dev.tideline.v1.GetRecordsRequest;
import dev.tideline.v1.ListBrandsRequest;
import dev.tideline.v1.ListBrandsResponse;
import dev.tideline.v1.ListRecordsRequest;
import dev.tideline.v1.ListRecordsResponse;
import dev.tideline.v1.Record;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a copy equal to what a ListRecords request gives, through every change of records, scopes and access. */
public final class RecordMirror {
    private static final int MAX_IDS = 1000;
    private static final List<String> VERBS = List.of("created", "updated", "deleted");

    /** No record has these entities, though Tideline's own events look as if some did. */
    private static final Set<String> NOT_ENTITIES =
            Set.of("brand", "channel", "member", "message", "read_state", "role", "server", "tenant", "workspace");

    private final TidelineClient client;
    private final ListRecordsRequest wanted;
    private final RecordCopy copy;
    private final FeedFollower follower;

    /** Those known to be in the wanted workspace, which a brand never leaves. */
    private final Set<String> brandIds = new HashSet<>();

    /** {@code cursors} must last exactly as long as {@code copy} does. */
    public RecordMirror(TidelineClient client, ListRecordsRequest wanted, RecordCopy copy, CursorStore cursors) {
        this.client = client.withRetries(client.retries().endless());
        this.wanted = wanted.toBuilder()
                .clearPageToken()
                .setLimit(wanted.getLimit() == 0 ? MAX_IDS : wanted.getLimit())
                .setBrandId(wanted.getBrandId().toLowerCase(Locale.ROOT))
                .setWorkspaceId(wanted.getWorkspaceId().toLowerCase(Locale.ROOT))
                .build();
        this.copy = copy;
        FeedFilter types = new FeedFilter(
                wanted.getEntity().isEmpty()
                        ? List.of()
                        : VERBS.stream()
                                .map(verb -> wanted.getEntity() + "." + verb)
                                .toList(),
                "",
                "");
        // A member's feed of one scope is refused while it has no grant there, and hides the next grant.
        follower = new FeedFollower(
                client,
                Signs.of(client).staff()
                        ? types.inBrand(wanted.getBrandId()).inWorkspace(wanted.getWorkspaceId())
                        : types,
                cursors);
    }

    /**
     * Blocks until the thread is interrupted, through outages of any length. If the member is removed or the tenant
     * deleted, it empties the copy and throws; once they are back, call it again.
     */
    public void follow() {
        emptyingIfShutOut(() -> follower.follow(reason -> reload(), this::apply));
    }

    /** As {@link #follow}, but returns once the copy has every change that was acknowledged before the call. */
    public void catchUp() {
        emptyingIfShutOut(() -> follower.catchUp(reason -> reload(), this::apply));
    }

    private void emptyingIfShutOut(Runnable work) {
        try {
            work.run();
        } catch (TidelineException e) {
            boolean replaced =
                    e.code() == ErrorCode.UNAUTHENTICATED && e.reason().endsWith("tenant was deleted");
            if (replaced || e.code() == ErrorCode.PERMISSION_DENIED || e.code() == ErrorCode.NOT_FOUND) {
                copy.replaceAll(Collections.emptyIterator());
            }
            throw e;
        }
    }

    private void reload() {
        copy.replaceAll(Stream.iterate(
                        list(""),
                        Objects::nonNull,
                        page -> page.getNextPageToken().isEmpty() ? null : list(page.getNextPageToken()))
                .flatMap(page -> page.getRecordsList().stream())
                .iterator());
    }

    private ListRecordsResponse list(String pageToken) {
        return orEmpty(
                ListRecordsResponse.getDefaultInstance(),
                () -> client.read(
                        Query.LIST_RECORDS,
                        wanted.toBuilder().setPageToken(pageToken).build()));
    }

    /** An event only says which records to read again, so one that was published in a record's name does no harm. */
    private void apply(List<FeedItem> items) {
        Map<String, Set<String>> idsByEntity = new LinkedHashMap<>();
        for (FeedItem item : items) {
            Change event = item.change();
            int dot = event.getType().lastIndexOf('.');
            String entity = event.getType().substring(0, dot);
            if (VERBS.contains(event.getType().substring(dot + 1))
                    && !NOT_ENTITIES.contains(entity)
                    && fits(wanted.getBrandId(), event.getBrandId())
                    && fits(wanted.getWorkspaceId(), event.getWorkspaceId())) {
                idsByEntity
                        .computeIfAbsent(entity, absent -> new LinkedHashSet<>())
                        .addAll(event.getData().getObjectIdsList());
            }
        }
        idsByEntity.forEach((entity, ids) -> refresh(entity, List.copyOf(ids)));
    }

    private void refresh(String entity, List<String> ids) {
        List<Record> found = ids.size() > MAX_IDS ? null : getUnlessTooLarge(entity, ids);
        if (found == null) {
            refresh(entity, ids.subList(0, ids.size() / 2));
            refresh(entity, ids.subList(ids.size() / 2, ids.size()));
            return;
        }
        Set<String> gone = new LinkedHashSet<>(ids);
        for (Record record : found) {
            if (isWanted(record)) {
                copy.put(record);
                gone.remove(record.getId());
            }
        }
        gone.forEach(id -> copy.remove(entity, id));
    }

    private @Nullable List<Record> getUnlessTooLarge(String entity, List<String> ids) {
        try {
            return client.read(
                            Query.GET_RECORDS,
                            GetRecordsRequest.newBuilder()
                                    .setEntity(entity)
                                    .addAllIds(ids)
                                    .build())
                    .getRecordsList();
        } catch (TidelineException e) {
            if (e.code() != ErrorCode.RESOURCE_EXHAUSTED || ids.size() < 2) {
                throw e;
            }
            return null;
        }
    }

    /** Its id may have been used again in another scope. */
    private boolean isWanted(Record record) {
        return fits(wanted.getBrandId(), record.getBrandId())
                && (fits(wanted.getWorkspaceId(), record.getWorkspaceId()) || isInWorkspace(record.getBrandId()));
    }

    private boolean isInWorkspace(String brandId) {
        ListBrandsRequest.Builder request = ListBrandsRequest.newBuilder().setWorkspaceId(wanted.getWorkspaceId());
        boolean more = !brandId.isEmpty();
        while (more && !brandIds.contains(brandId)) {
            ListBrandsResponse page = orEmpty(
                    ListBrandsResponse.getDefaultInstance(), () -> client.read(Query.LIST_BRANDS, request.build()));
            page.getBrandsList().forEach(brand -> brandIds.add(brand.getId()));
            more = !request.setPageToken(page.getNextPageToken()).getPageToken().isEmpty();
        }
        return brandIds.contains(brandId);
    }

    /** A scope of which the caller sees nothing is {@code not_found}. So is a deleted tenant, which the feed then says. */
    private static <T> T orEmpty(T empty, Supplier<T> read) {
        try {
            return read.get();
        } catch (TidelineException e) {
            if (e.code() != ErrorCode.NOT_FOUND) {
                throw e;
            }
            return empty;
        }
    }

    private static boolean fits(String filter, String id) {
        return filter.isEmpty() || filter.equals(id);
    }
}
