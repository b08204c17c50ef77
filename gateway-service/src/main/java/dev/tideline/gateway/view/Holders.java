package dev.tideline.gateway.view;

import dev.tideline.domain.event.Reader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/**
 * The seats that have access to one channel or scope, and from which seq. Those that start together are a bit each. The
 * tailer changes it while event loops read it.
 */
final class Holders {
    private static final int MAX_COHORTS = 16;

    /** Below this seat a set of bits is smaller than an entry in a map. */
    private static final int LOW_SEATS = 256;

    private final List<Cohort> cohorts = new ArrayList<>(1);
    private final Map<Integer, Long> loners = new HashMap<>(0);
    private long lastLonersStart = -1;

    private record Cohort(long start, BitSet seats) {}

    synchronized long startOf(int seat) {
        for (int index = 0; index < cohorts.size(); index++) {
            if (cohorts.get(index).seats().get(seat)) {
                return cohorts.get(index).start();
            }
        }
        return loners.getOrDefault(seat, Reader.NO_ACCESS);
    }

    /** The seat must not be among them yet. */
    synchronized void add(int seat, long start) {
        for (Cohort cohort : cohorts) {
            if (cohort.start() == start) {
                cohort.seats().set(seat);
                return;
            }
        }
        if (cohorts.isEmpty() ? seat < LOW_SEATS || start == lastLonersStart : isWorthACohort(start)) {
            BitSet seats = new BitSet();
            seats.set(seat);
            cohorts.add(new Cohort(start, seats));
        } else {
            loners.put(seat, start);
            lastLonersStart = start;
        }
    }

    synchronized void add(BitSet seats, long start) {
        remove(seats);
        if (seats.cardinality() > MAX_COHORTS) {
            cohorts.add(new Cohort(start, (BitSet) seats.clone()));
        } else {
            seats.stream().forEach(seat -> add(seat, start));
        }
    }

    synchronized void remove(BitSet seats) {
        cohorts.forEach(cohort -> cohort.seats().andNot(seats));
        cohorts.removeIf(cohort -> cohort.seats().isEmpty());
        if (loners.size() < seats.cardinality()) {
            loners.keySet().removeIf(seats::get);
        } else {
            seats.stream().forEach(loners::remove);
        }
    }

    /** Only the thread that may change it may call this. */
    void forEach(IntConsumer action) {
        cohorts.forEach(cohort -> cohort.seats().stream().forEach(action));
        loners.keySet().forEach(action::accept);
    }

    synchronized boolean isEmpty() {
        return cohorts.isEmpty() && loners.isEmpty();
    }

    /** Its memory, with its id and its entry in a map. */
    synchronized long bytes() {
        long bytes = isEmpty() ? 0 : 250 + 80L * loners.size();
        for (int index = 0; index < cohorts.size(); index++) {
            bytes += 70 + cohorts.get(index).seats().size() / Byte.SIZE;
        }
        return bytes;
    }

    /** Two in a row with the same start are likely the first of many. */
    private boolean isWorthACohort(long start) {
        return start == lastLonersStart && cohorts.size() < MAX_COHORTS;
    }
}
