package dev.tideline.projector.webhook;

import dev.tideline.projector.rows.WebhookAttemptsRow;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.v1.WebhookAttempt;
import java.util.ArrayList;
import java.util.List;

/** A webhook's newest attempts, in a ring of small rows. So a report writes little, and deletes nothing. */
final class Attempts {
    private static final int KEPT = 100;
    private static final int A_ROW = 10;

    /** One more than they fill, as the newest is partly empty. */
    private static final int ROWS = KEPT / A_ROW + 1;

    private static final Table<WebhookAttemptsRow> ATTEMPTS =
            Table.uncached('G', WebhookAttemptsRow.getDefaultInstance());

    private Attempts() {}

    static Slot<WebhookAttemptsRow> rows(TenantState state, String id) {
        return state.in(ATTEMPTS).at(id);
    }

    /** {@code stored} is how many have ever been added. */
    static void add(Edit edit, String id, long stored, List<WebhookAttempt> attempts) {
        for (int added = 0; added < attempts.size(); ) {
            long number = stored + added;
            Slot<WebhookAttemptsRow> slot = rowOf(edit.state(), id, number);
            WebhookAttemptsRow.Builder row =
                    number % A_ROW == 0 ? WebhookAttemptsRow.newBuilder() : slot.orEmpty().toBuilder();
            int end = Math.min(attempts.size(), added + A_ROW - (int) (number % A_ROW));
            edit.put(slot, row.addAllAttempts(attempts.subList(added, end)).build());
            added = end;
        }
    }

    static List<WebhookAttempt> newestFirst(TenantState state, String id, long stored) {
        List<WebhookAttempt> attempts = new ArrayList<>();
        while (attempts.size() < Math.min(stored, KEPT)) {
            long number = stored - 1 - attempts.size();
            WebhookAttemptsRow row = rowOf(state, id, number).orEmpty();
            for (int index = (int) (number % A_ROW); index >= 0 && attempts.size() < KEPT; index--) {
                attempts.add(row.getAttempts(index));
            }
        }
        return attempts;
    }

    private static Slot<WebhookAttemptsRow> rowOf(TenantState state, String id, long number) {
        return rows(state, id).at(number / A_ROW % ROWS);
    }
}
