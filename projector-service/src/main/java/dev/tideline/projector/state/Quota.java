package dev.tideline.projector.state;

import dev.tideline.domain.failure.Code;
import dev.tideline.projector.rows.UsageRow;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;

/** A limit on what may pile up in one place, so that what reads it all has a bound. {@code rule} words the refusal. */
public record Quota(Slot<UsageRow> slot, long most, String rule) {
    private static final Table<UsageRow> USAGE = Table.cached('+', UsageRow.getDefaultInstance());

    public static Quota ofTenant(TenantState state, String name, long most, String rule) {
        return ofMember(state, 0, name, most, rule);
    }

    public static Quota ofMember(TenantState state, int memberNumber, String name, long most, String rule) {
        return new Quota(state.in(USAGE).at(memberNumber).at(name), most, rule);
    }

    public static void dropMember(Edit edit, int memberNumber) {
        edit.discard(edit.state().in(USAGE).at(memberNumber));
    }

    public boolean hasRoom(long more) {
        return more <= 0 || slot.orEmpty().getUsed() + more <= most;
    }

    public void checkRoom(long more) {
        if (!hasRoom(more)) {
            throw Code.FAILED_PRECONDITION.because(rule);
        }
    }

    public void add(Edit edit, long more) {
        if (more != 0) {
            edit.put(
                    slot,
                    UsageRow.newBuilder()
                            .setUsed(Math.max(0, slot.orEmpty().getUsed() + more))
                            .build());
        }
    }
}
