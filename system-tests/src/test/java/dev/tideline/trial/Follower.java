package dev.tideline.trial;

import dev.tideline.client.EventStream;
import dev.tideline.client.FeedFilter;
import dev.tideline.client.FeedPage;
import dev.tideline.client.FeedRequest;
import dev.tideline.client.TidelineClient;
import dev.tideline.client.TidelineException;
import dev.tideline.domain.event.EventId;
import dev.tideline.trial.History.Item;
import dev.tideline.trial.History.Look;
import dev.tideline.trial.History.Reading;
import dev.tideline.trial.History.Way;
import dev.tideline.v1.Change;
import dev.tideline.v1.Event;
import dev.tideline.v1.SubscribeRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Follows the log as one member, a page or a short stream at a time, and notes every event exactly as it came. */
final class Follower {
    static final String BUSINESS_TYPE = "trial.step";

    static final Set<String> NAMED_TYPES = Set.of(BUSINESS_TYPE, "message.created");
    private static final Duration MAX_SILENCE = Duration.ofSeconds(3);

    private final Tenant tenant;
    private final String member;
    private final Random random;
    private final Way way;
    private final boolean afterAllWrites;
    private final List<Item> items = new ArrayList<>();
    private String cursor = "";
    private long position;
    private int resyncs;

    Follower(Tenant tenant, String member, Way way, boolean afterAllWrites, Random random) {
        this.way = way;
        this.afterAllWrites = afterAllWrites;
        this.tenant = tenant;
        this.member = member;
        this.random = random;
    }

    /** A feed whose cursor has expired can go no further. */
    boolean isBehind(long seq) {
        return position < seq && resyncs == 0;
    }

    Reading reading() {
        return new Reading(member, way, items, resyncs, afterAllWrites);
    }

    void readOn() {
        if (way == Way.FEED) {
            readPage();
        } else {
            tenant.read(member, this::stream);
        }
    }

    private void readPage() {
        tenant.read(member, client -> {
            long askedAt = System.nanoTime();
            FeedPage page = client.read(FeedRequest.after(cursor, FeedFilter.ALL)
                    .limit(1 + random.nextInt(200))
                    .waiting(random.nextInt(2)));
            page.items()
                    .forEach(item -> items.add(new Item(
                            seqOf(item.change().getId()),
                            idOf(item.change()),
                            item.change().getType(),
                            askedAt,
                            System.nanoTime())));
            if (page.cursorExpired()) {
                resyncs++;
            } else {
                cursor = page.nextCursor().orElseThrow();
                position = seqOf(cursor);
                if (!page.hasMore()) {
                    tenant.history.looks().add(new Look(member, askedAt, position, Map.of()));
                }
            }
            return page;
        });
    }

    private long stream(TidelineClient client) {
        SubscribeRequest request = SubscribeRequest.newBuilder()
                .setAfterSeq(position)
                .addChanges(BUSINESS_TYPE)
                .build();
        long askedAt = System.nanoTime();
        long leaveAt = askedAt + Duration.ofMillis(random.nextInt(4_000)).toNanos();
        try (EventStream stream = client.subscribe(request, MAX_SILENCE)) {
            do {
                take(stream.next(), askedAt);
            } while (System.nanoTime() < leaveAt);
        } catch (TidelineException e) {
            // Once the writers have stopped, a stream ends in silence, which no retry would cure.
            if (!e.isTransient()) {
                throw e;
            }
        }
        return position;
    }

    private void take(Event event, long askedAt) {
        if (event.hasResync()) {
            resyncs++;
        } else if (event.getCaughtUp()) {
            tenant.history.looks().add(new Look(member, askedAt, event.getResumeSeq(), Map.of()));
        } else if (event.getSeq() > 0) {
            String id = event.hasMessageCreated() ? event.getMessageCreated().getId() : idOf(event.getChange());
            items.add(new Item(event.getSeq(), id, Long.toString(event.getAtMs()), askedAt, System.nanoTime()));
        }
        position = Math.max(position, Math.max(event.getSeq(), event.getResumeSeq()));
    }

    private static String idOf(Change change) {
        return NAMED_TYPES.contains(change.getType()) ? change.getData().getObjectIds(0) : "";
    }

    private static long seqOf(String id) {
        return EventId.parse("id", id).seq();
    }
}
