package dev.tideline.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.Match;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.ReadEventsResponse;
import dev.tideline.v1.StoredEvent;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Keeps records that are made from appended events. Its checkpoint is a record too, and commits with them, so each event
 * takes effect once however often the process dies, and however many run it.
 */
public final class Projection {
    private static final String CHECKPOINT = "checkpoint";

    private final TidelineClient client;
    private final String name;
    private final String memberId;
    private final List<Match> matches;
    private final BiConsumer<StoredEvent, ProjectedRecords> handler;

    /**
     * @param name the id of its record, of the entity {@code checkpoint}; a member's is {@code name@member}. Deleting that while no copy runs starts it again.
     * @param handler may get an event again whose changes were not committed, so it must have no other effect
     */
    public Projection(
            TidelineClient client,
            String name,
            List<Match> matches,
            BiConsumer<StoredEvent, ProjectedRecords> handler) {
        this.client = client.withRetries(client.retries().endless());
        Signs caller = Signs.of(client);
        memberId = caller.staff() ? "" : caller.subject();
        this.name = caller.staff() ? name : name + "@" + memberId;
        this.matches = List.copyOf(matches);
        this.handler = handler;
    }

    /** Blocks until the thread is interrupted. A refusal by the server, or an exception from the handler, is thrown. */
    public void follow() {
        try {
            run(EventHistory.POLL_SECONDS);
        } catch (TidelineException e) {
            if (!Thread.currentThread().isInterrupted()) {
                throw e;
            }
        }
    }

    /** Returns once it has reached the head. */
    public void catchUp() {
        run(0);
    }

    private void run(int waitSeconds) {
        Run run = new Run();
        for (boolean more = true;
                more || (waitSeconds > 0 && !Thread.currentThread().isInterrupted()); ) {
            try {
                more = run.advance(waitSeconds);
            } catch (RuntimeException e) {
                // Whatever failed, it may be only that another copy has moved on, or that the log has been replaced.
                Run fresh = new Run();
                if (fresh.version == run.version && fresh.epoch.equals(run.epoch)) {
                    throw e;
                }
                run = fresh;
                more = true;
            }
        }
    }

    private final class Run {
        private final String epoch = head().getEpoch();
        private long version;
        private long readThrough;

        Run() {
            ProjectedRecords.find(client, CHECKPOINT, name).ifPresent(checkpoint -> {
                if (!(checkpoint.getWorkspaceId() + checkpoint.getBrandId() + checkpoint.getMemberId())
                        .equals(memberId)) {
                    throw new TidelineException(
                            ErrorCode.ALREADY_EXISTS,
                            "the checkpoint " + name
                                    + " is in another scope, so it is not this projection's: delete it, or choose another name");
                }
                version = checkpoint.getVersion();
                readThrough = Long.parseLong(
                        JsonAnswers.stringAt(checkpoint.getFields().getBytes(UTF_8), "/seq")
                                .orElse("0"));
            });
        }

        /** Handles one page, and tells whether there is more. */
        boolean advance(int waitSeconds) {
            ReadEventsResponse page = client.read(
                    Query.READ_EVENTS,
                    ReadEventsRequest.newBuilder()
                            .addAllMatches(matches)
                            .setAfterSeq(readThrough)
                            .setLimit(EventHistory.LARGEST_PAGE)
                            .setWaitSeconds(waitSeconds)
                            .build());
            if (!page.getEpoch().equals(epoch)) {
                throw new TidelineException(ErrorCode.ABORTED, "the tenant's log was replaced");
            }
            ProjectedRecords records = new ProjectedRecords(client);
            for (StoredEvent event : page.getEventsList()) {
                handler.accept(event, records);
                if (!records.latestFit()) {
                    commit(records, event.getSeq() - 1);
                }
                records.acceptLatest();
            }
            if (page.getEventsCount() > 0) {
                commit(records, page.getSeq());
            }
            readThrough = page.getSeq();
            return page.getHasMore();
        }

        private void commit(ProjectedRecords records, long seq) {
            AppendRequest.Builder append = records.takeAccepted().setEpoch(epoch);
            append.addPutRecordsBuilder()
                    .setEntity(CHECKPOINT)
                    .setId(name)
                    .setMemberId(memberId)
                    .setFields("{\"seq\":\"" + seq + "\"}")
                    .setExpectedVersion(version);
            version = client.operate(append.build())
                    .getRecords(append.getPutRecordsCount() - 1)
                    .getVersion();
        }

        private ReadEventsResponse head() {
            return client.read(
                    Query.READ_EVENTS,
                    ReadEventsRequest.newBuilder().setBeforeSeq(1).build());
        }
    }
}
