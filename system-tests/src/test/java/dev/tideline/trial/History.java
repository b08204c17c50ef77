package dev.tideline.trial;

import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What the clients of one tenant did and saw. Times are {@link System#nanoTime}. {@code conflicts} has the {@code after_seq} of each refused condition. {@code sightings} has all that receivers were sent, repeats and refused deliveries too. */
record History(
        Queue<Write> writes,
        Queue<Reading> readings,
        Queue<Reading> sightings,
        Queue<Look> looks,
        Queue<Long> conflicts,
        Queue<Logged> topic,
        Queue<String> refusals) {
    /** Staff, and a member of both channels: sees every event that a write names. */
    static final String AUDITOR = "ann";
    /** A member of both channels, who may write in the workspace. */
    static final String INSIDER = "bob";
    /** Is given the private channel and the workspace, and loses them, again and again. */
    static final String GUEST = "cat";

    static final List<String> MEMBERS = List.of(AUDITOR, INSIDER, GUEST);

    History() {
        this(
                new ConcurrentLinkedQueue<>(),
                new ConcurrentLinkedQueue<>(),
                new ConcurrentLinkedQueue<>(),
                new ConcurrentLinkedQueue<>(),
                new ConcurrentLinkedQueue<>(),
                new ConcurrentLinkedQueue<>(),
                new ConcurrentLinkedQueue<>());
    }

    enum Room {
        PUBLIC,
        PRIVATE
    }

    sealed interface Act {}

    record Say(String author, Room room, String mentioned) implements Act {}

    /** Business events that only this member and staff may see. */
    record Publish(String member) implements Act {}

    record MarkRead(String member, Room room) implements Act {}

    /** The guest's invitation to the private channel is given or withdrawn. */
    record Door(boolean open) implements Act {}

    /** The guest's grant of the workspace is given or withdrawn. */
    record Access(boolean granted) implements Act {}

    /** An event in the workspace that raises a counter to this number, on the condition that nothing else has. */
    record Count(int number) implements Act {}

    record Put() implements Act {}

    record Erase(String objectId) implements Act {}

    /** A record as a direct consumer got it. A redaction stands for its event, which compaction may have taken. */
    record Logged(long seq, String type, long atMs, String requestId, String objectId, boolean redaction) {}

    /** An acknowledged operation. {@code ids} name its messages or business events, the last of which has {@code seq}. */
    record Write(Act act, long sentAt, long acknowledgedAt, long seq, List<String> ids) {
        long seqOf(int index) {
            return seq - ids.size() + 1 + index;
        }
    }

    /**
     * A delivered event, when the request that brought it was sent, and when it came. Only messages and business events have an id.
     *
     * @param mark its type in the feed, and its time in a stream
     */
    record Item(long seq, String id, String mark, long askedAt, long receivedAt) {}

    /** All that one follower got from the start of the log to its end, over all its connections. */
    record Reading(String member, Way way, List<Item> items, int resyncs, boolean afterAllWrites) {}

    enum Way {
        FEED,
        STREAM,
        WEBHOOK
    }

    record Counts(int unread, int mentions) {}

    /** An answer that named the tenant's head. A snapshot also has counts. */
    record Look(String member, long askedAt, long head, Map<Room, Counts> counts) {}

    long lastSeq() {
        return writes.stream().mapToLong(Write::seq).max().orElse(0);
    }
}
