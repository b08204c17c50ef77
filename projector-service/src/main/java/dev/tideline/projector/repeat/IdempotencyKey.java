package dev.tideline.projector.repeat;

import com.google.protobuf.ByteString;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.projector.rows.IdempotencyRow;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.store.Cut;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.runtime.disk.Key;
import dev.tideline.runtime.event.Epochs;
import dev.tideline.runtime.failure.Code;
import dev.tideline.v1.OperationResponse;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One caller's use of one key. Rows are filed by day, so that the old ones can be swept without an index. */
public final class IdempotencyKey {
    private static final Table<IdempotencyRow> USES = Table.uncached('I', IdempotencyRow.getDefaultInstance());
    private static final long DAY_MS = Duration.ofDays(1).toMillis();

    private final Overlay overlay;
    private final Operation operation;
    private final long nowMs;

    public IdempotencyKey(Overlay overlay, Operation operation, long nowMs) {
        this.overlay = overlay;
        this.operation = operation;
        this.nowMs = nowMs;
    }

    public static Slot<IdempotencyRow> uses(Cut cut) {
        return cut.in(USES);
    }

    /** Every use filed before this key is too old to matter at this time. */
    public static Key expiredBefore(Cut cut, long nowMs) {
        return uses(cut).at(nowMs / DAY_MS - 1).key();
    }

    /** The key's use within the last 24 hours, in this life of the tenant. */
    public @Nullable IdempotencyRow earlierUse(String epoch) {
        for (int daysAgo = 0; daysAgo < 2 && isGiven(); daysAgo++) {
            IdempotencyRow use = slot(daysAgo).find();
            if (use != null && nowMs - use.getAtMs() <= DAY_MS && Epochs.sameLineage(use.getEpoch(), epoch)) {
                return use;
            }
        }
        return null;
    }

    /** The first response again, less whatever has been erased since. */
    public OperationResponse repeat(TenantState state, IdempotencyRow use) {
        if (!use.getFingerprint().equals(operation.getFingerprint())) {
            throw Code.ALREADY_EXISTS.because("this Idempotency-Key was already used for a different request");
        }
        if (use.getWholeResponseKey().isEmpty() || KeptResponses.isAbandoned(state, use.getResponse())) {
            return use.getResponse();
        }
        return Objects.requireNonNullElse(
                overlay.find(
                        KeptResponses.OF_RECORDS,
                        new Key(use.getWholeResponseKey().toByteArray())),
                use.getResponse());
    }

    public void remember(TenantState state, String epoch, OperationResponse response) {
        if (!isGiven()) {
            return;
        }
        Slot<IdempotencyRow> slot = slot(0);
        IdempotencyRow.Builder use = IdempotencyRow.newBuilder()
                .setFingerprint(operation.getFingerprint())
                .setEpoch(epoch)
                .setAtMs(nowMs)
                .setResponse(KeptResponses.withoutContent(response));
        if (use.getResponse().getSerializedSize() != response.getSerializedSize()) {
            Slot<OperationResponse> subject = KeptResponses.about(state, response);
            Slot<OperationResponse> whole =
                    subject.moved(subject.key().plus(slot.key().bytes()));
            overlay.put(whole, response);
            use.setWholeResponseKey(ByteString.copyFrom(whole.key().bytes()));
        }
        overlay.put(slot, use.build());
    }

    private boolean isGiven() {
        return !operation.getIdempotencyKey().isEmpty();
    }

    private Slot<IdempotencyRow> slot(int daysAgo) {
        Caller caller = operation.getCaller();
        return uses(overlay)
                .at(nowMs / DAY_MS - daysAgo)
                .at(caller.getTenant())
                .at(caller.getStaff() ? "staff" : "")
                .at(caller.getSubject())
                .at(operation.getIdempotencyKey());
    }
}
