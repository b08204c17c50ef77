package dev.tideline.projector.repeat;

import dev.tideline.projector.rows.KeyDay;
import dev.tideline.projector.rows.KeyDaysRow;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.store.Table;
import java.time.Duration;
import java.util.List;

/**
 * The days whose idempotency keys count. Only a batch changes them, and only the others are swept, so no decision
 * depends on how far the sweeper has come.
 */
public final class KeyDays {
    static final long DAY_MS = Duration.ofDays(1).toMillis();

    private static final Table<KeyDaysRow> DAYS = Table.cached('i', KeyDaysRow.getDefaultInstance());

    private KeyDays() {}

    /** Begins a batch's day, if it is new, and ends those before yesterday. */
    public static void advance(Overlay overlay, long commitMs) {
        Snapshot snapshot = Snapshot.uncharged(overlay);
        long today = commitMs / DAY_MS;
        List<KeyDay> days = of(snapshot);
        if (days.isEmpty()) {
            // Format 2 filed keys under their days, and had no such row.
            days = List.of(day(today - 1, today - 1));
        }
        if (days.stream().noneMatch(day -> day.getDay() == today)) {
            overlay.put(
                    snapshot.in(DAYS),
                    KeyDaysRow.newBuilder()
                            .addAllDays(days.stream()
                                    .filter(day -> day.getDay() >= today - 1)
                                    .toList())
                            .addDays(day(
                                    today,
                                    Math.max(today, days.get(days.size() - 1).getNumber() + 1)))
                            .build());
        }
    }

    /** In the order of their numbers. */
    static List<KeyDay> of(Snapshot snapshot) {
        return snapshot.in(DAYS).orEmpty().getDaysList();
    }

    /** What the keys of a batch's time are filed under. */
    static long numberAt(Snapshot snapshot, long commitMs) {
        for (KeyDay day : of(snapshot)) {
            if (day.getDay() == commitMs / DAY_MS) {
                return day.getNumber();
            }
        }
        throw new IllegalStateException("The batch's day has not begun");
    }

    private static KeyDay day(long day, long number) {
        return KeyDay.newBuilder().setDay(day).setNumber(number).build();
    }
}
