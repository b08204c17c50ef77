package dev.tideline.trial;

import static java.util.Comparator.comparingLong;

import dev.tideline.trial.History.Access;
import dev.tideline.trial.History.Count;
import dev.tideline.trial.History.Counts;
import dev.tideline.trial.History.Door;
import dev.tideline.trial.History.Erase;
import dev.tideline.trial.History.Item;
import dev.tideline.trial.History.Logged;
import dev.tideline.trial.History.Look;
import dev.tideline.trial.History.MarkRead;
import dev.tideline.trial.History.Publish;
import dev.tideline.trial.History.Reading;
import dev.tideline.trial.History.Room;
import dev.tideline.trial.History.Say;
import dev.tideline.trial.History.Way;
import dev.tideline.trial.History.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Holds a history against the promises. Every write was retried until acknowledged, so the writes are the whole truth. */
final class Checker {
    enum Kind {
        LOST,
        DOUBLED,
        REORDERED,
        STALE_READ,
        FALSE_RESYNC,
        LEAK,
        WRONG_COUNT,
        BROKEN_CONDITION,
        FORKED,
        NOT_ERASED,
        REFUSED
    }

    record Violation(Kind kind, String detail) {}

    private record Saved(long seq, String id) {}

    private final List<Write> writes;
    private final Map<Saved, Write> saved = new HashMap<>();
    private final NavigableMap<Long, Write> doors = new TreeMap<>();
    private final List<Write> accesses = new ArrayList<>();
    private final Map<Long, Logged> logged = new HashMap<>();

    /** From each moment on, the highest seq that had been acknowledged. */
    private final NavigableMap<Long, Long> acknowledged = new TreeMap<>(Map.of(Long.MIN_VALUE, 0L));

    private final List<Violation> found = new ArrayList<>();

    static List<Violation> check(History history) {
        Checker checker = new Checker(history);
        checker.checkWrites();
        checker.checkConditions(history.conflicts());
        checker.checkTopic(List.copyOf(history.topic()));
        history.readings().forEach(checker::checkReading);
        history.readings().stream()
                .filter(Reading::afterAllWrites)
                .forEach(last -> history.readings().forEach(reading -> checker.checkAgainst(last, reading)));
        history.sightings()
                .forEach(reading -> reading.items().forEach(item -> checker.checkItem(reading.member(), item)));
        history.looks().forEach(checker::checkLook);
        history.refusals().forEach(refusal -> checker.report(Kind.REFUSED, refusal));
        return checker.found;
    }

    private Checker(History history) {
        writes = history.writes().stream().sorted(comparingLong(Write::seq)).toList();
        for (Write write : writes) {
            for (int index = 0; index < write.ids().size(); index++) {
                saved.put(new Saved(write.seqOf(index), write.ids().get(index)), write);
            }
            if (write.act() instanceof Door) {
                doors.put(write.seq(), write);
            } else if (write.act() instanceof Access) {
                accesses.add(write);
            }
        }
        writes.stream()
                .sorted(comparingLong(Write::acknowledgedAt))
                .forEachOrdered(write -> acknowledged.put(
                        write.acknowledgedAt(),
                        Math.max(write.seq(), acknowledged.lastEntry().getValue())));
    }

    private void checkWrites() {
        long previous = 0;
        for (Write write : writes) {
            if (Math.min(write.seq(), write.seqOf(0)) <= previous) {
                report(Kind.LOST, "a seq was acknowledged twice: " + write);
            } else if (write.seq() <= headAt(write.sentAt())) {
                report(Kind.REORDERED, write + " is before one that was acknowledged before it was sent");
            }
            previous = write.seq();
        }
    }

    private void checkConditions(Collection<Long> conflicts) {
        int count = 0;
        long lastSeq = 0;
        for (Write write : writes) {
            if (write.act() instanceof Count raised) {
                if (raised.number() != ++count) {
                    report(Kind.BROKEN_CONDITION, write + " was accepted as number " + count);
                    count = raised.number();
                }
                lastSeq = write.seq();
            }
        }
        for (long afterSeq : conflicts) {
            if (afterSeq >= lastSeq) {
                report(
                        Kind.BROKEN_CONDITION,
                        "a condition after seq " + afterSeq + " was refused, and nothing broke it");
            }
        }
    }

    /** What was answered ahead of its commit must be just what was then committed. */
    private void checkTopic(List<Logged> topic) {
        long previous = 0;
        Set<String> redacted = new HashSet<>();
        for (Logged record : topic) {
            logged.putIfAbsent(record.seq(), record);
            if (record.redaction()) {
                redacted.add(record.objectId());
            } else if (record.seq() <= previous) {
                report(Kind.DOUBLED, "Kafka gave " + record + " after seq " + previous);
            } else {
                previous = record.seq();
            }
        }
        long seq = writes.isEmpty()
                ? 1
                : writes.get(0).seq() - Math.max(0, writes.get(0).ids().size() - 1);
        for (Write write : writes) {
            List<Logged> events = LongStream.rangeClosed(seq, write.seq())
                    .mapToObj(logged::get)
                    .toList();
            if (events.contains(null)) {
                report(Kind.LOST, "Kafka lacks an event of " + write);
            } else if (events.stream().map(Logged::requestId).distinct().count() > 1) {
                report(Kind.DOUBLED, "no acknowledgement accounts for some of " + events);
            } else if (IntStream.range(0, write.ids().size())
                    .anyMatch(index -> !write.ids()
                            .get(index)
                            .equals(logged.get(write.seqOf(index)).objectId()))) {
                report(Kind.FORKED, "Kafka has " + events + " for " + write);
            }
            if (write.act() instanceof Erase erase && !redacted.contains(erase.objectId())) {
                report(Kind.NOT_ERASED, "Kafka has no redaction for " + write);
            }
            seq = Math.max(seq, write.seq() + 1);
        }
        if (logged.containsKey(seq)) {
            report(Kind.DOUBLED, "no acknowledgement accounts for " + logged.get(seq));
        }
    }

    /** This reaches the events without ids too. The guest has no grant at the end, so what it then sees it always could. */
    private void checkAgainst(Reading last, Reading earlier) {
        if (!earlier.afterAllWrites()
                && earlier.member().equals(last.member())
                && (earlier.way() == Way.STREAM) == (last.way() == Way.STREAM)) {
            Set<Long> seqs = earlier.items().stream().map(Item::seq).collect(Collectors.toSet());
            last.items().stream()
                    .filter(item -> !seqs.contains(item.seq()))
                    .forEach(item -> report(Kind.LOST, last.member() + " never got " + item + " while following"));
        }
    }

    private void checkReading(Reading reading) {
        String member = reading.member();
        if (reading.resyncs() > 0) {
            report(Kind.FALSE_RESYNC, member + " was told to resync, though no event has left the window");
        }
        Set<Long> seqs = new HashSet<>();
        Set<Saved> delivered = new HashSet<>();
        long previous = 0;
        for (Item item : reading.items()) {
            if (!seqs.add(item.seq())) {
                report(Kind.DOUBLED, member + " got " + item + " twice");
            } else if (item.seq() < previous) {
                report(Kind.REORDERED, member + " got " + item + " after seq " + previous);
            }
            previous = item.seq();
            delivered.add(new Saved(item.seq(), item.id()));
            checkItem(member, item);
        }
        // What is still visible at the end was visible whenever the follower passed it.
        saved.forEach((event, write) -> {
            if (maySee(member, write, Long.MAX_VALUE, Long.MAX_VALUE) && !delivered.contains(event)) {
                report(Kind.LOST, member + " never got " + event + " of " + write);
            }
        });
    }

    private void checkItem(String member, Item item) {
        Logged truth = logged.get(item.seq());
        if (truth != null && !item.mark().equals(truth.type()) && !item.mark().equals(Long.toString(truth.atMs()))) {
            report(Kind.FORKED, member + " got " + item + ", and Kafka has " + truth);
        }
        if (!item.id().isEmpty()) {
            Write write = saved.get(new Saved(item.seq(), item.id()));
            if (write == null) {
                report(Kind.DOUBLED, member + " got " + item + ", which no acknowledgement accounts for");
            } else if (!maySee(member, write, item.askedAt(), item.receivedAt())) {
                report(Kind.LEAK, member + " got " + item + " of " + write);
            }
        }
    }

    private void checkLook(Look look) {
        if (look.head() < headAt(look.askedAt())) {
            report(Kind.STALE_READ, look + " began after seq " + headAt(look.askedAt()) + " was acknowledged");
        }
        if (!look.counts().isEmpty()) {
            Map<Room, Counts> expected = countsAt(look.member(), look.head());
            if (!expected.keySet().containsAll(look.counts().keySet())) {
                report(Kind.LEAK, look + " shows the private channel");
            } else if (!expected.equals(look.counts())) {
                report(Kind.WRONG_COUNT, look + " should have " + expected);
            }
        }
    }

    private long headAt(long time) {
        return acknowledged.lowerEntry(time).getValue();
    }

    private boolean maySee(String member, Write write, long askedAt, long receivedAt) {
        if (write.act() instanceof Count) {
            return !member.equals(History.GUEST) || mayHaveHadGrant(askedAt, receivedAt);
        }
        if (write.act() instanceof Publish publish) {
            return member.equals(History.AUDITOR) || member.equals(publish.member());
        }
        if (!member.equals(History.GUEST) || ((Say) write.act()).room() == Room.PUBLIC) {
            return true;
        }
        Map.Entry<Long, Write> before = doors.floorEntry(write.seq());
        Map.Entry<Long, Write> closing = doors.higherEntry(write.seq());
        return before != null
                && ((Door) before.getValue().act()).open()
                && (closing == null || askedAt < closing.getValue().acknowledgedAt());
    }

    /** A grant shows the workspace's earlier events too, so only the time of the reading counts. Grants and revocations alternate. */
    private boolean mayHaveHadGrant(long from, long to) {
        return IntStream.range(0, accesses.size())
                .anyMatch(index -> ((Access) accesses.get(index).act()).granted()
                        && accesses.get(index).sentAt() < to
                        && (index + 1 == accesses.size()
                                || accesses.get(index + 1).acknowledgedAt() > from));
    }

    private Map<Room, Counts> countsAt(String member, long head) {
        Counts none = new Counts(0, 0);
        boolean guest = member.equals(History.GUEST);
        Map<Room, Counts> counts = new EnumMap<>(Map.of(Room.PUBLIC, none));
        counts.compute(Room.PRIVATE, (room, absent) -> guest ? null : none);
        for (Write write : writes) {
            if (write.seq() > head) {
                break;
            } else if (write.act() instanceof Say say && !say.author().equals(member)) {
                int mention = say.mentioned().equals(member) ? 1 : 0;
                counts.computeIfPresent(
                        say.room(), (room, old) -> new Counts(old.unread() + 1, old.mentions() + mention));
            } else if (write.act() instanceof MarkRead mark && mark.member().equals(member)) {
                counts.put(mark.room(), none);
            } else if (write.act() instanceof Door door && guest) {
                counts.compute(Room.PRIVATE, (room, old) -> door.open() ? none : null);
            }
        }
        return counts;
    }

    private void report(Kind kind, String detail) {
        found.add(new Violation(kind, detail));
    }
}
