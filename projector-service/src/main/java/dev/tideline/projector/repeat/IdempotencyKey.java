package dev.tideline.projector.repeat;

import com.google.protobuf.ByteString;
import dev.tideline.domain.event.Epochs;
import dev.tideline.domain.failure.Code;
import dev.tideline.internal.Caller;
import dev.tideline.internal.JobId;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Reply;
import dev.tideline.projector.rows.IdempotencyRow;
import dev.tideline.projector.rows.KeyDay;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.Overlay;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.store.Table;
import dev.tideline.storage.Key;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.Record;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One caller's use of one key, or the outcome of a job, which is kept in the same way. Rows are filed by day, so that the
 * old ones can be swept without an index.
 */
public final class IdempotencyKey {
    static final Table<IdempotencyRow> USES = Table.uncached('I', IdempotencyRow.getDefaultInstance());

    private final Overlay overlay;
    private final Snapshot snapshot;

    /** What follows the day in its rows' keys. Null when no key was given. */
    private final @Nullable Key name;

    private final ByteString fingerprint;
    private final long nowMs;

    private IdempotencyKey(Overlay overlay, Snapshot snapshot, @Nullable Key name, ByteString fingerprint, long nowMs) {
        this.overlay = overlay;
        this.snapshot = snapshot;
        this.name = name;
        this.fingerprint = fingerprint;
        this.nowMs = nowMs;
    }

    public static IdempotencyKey of(Overlay overlay, Snapshot snapshot, Operation operation, long nowMs) {
        Caller caller = operation.getCaller();
        Key name = operation.getIdempotencyKey().isEmpty()
                ? null
                : Key.ROOT
                        .plus(caller.getTenant())
                        .plus(caller.getStaff() ? "staff" : "")
                        .plus(caller.getSubject())
                        .plus(operation.getIdempotencyKey());
        return new IdempotencyKey(overlay, snapshot, name, operation.getFingerprint(), nowMs);
    }

    public static IdempotencyKey ofJob(Overlay overlay, Snapshot snapshot, String tenant, JobId job, long nowMs) {
        return new IdempotencyKey(
                overlay, snapshot, Key.ROOT.plus(tenant).plus("job").plus(job.getNumber()), ByteString.EMPTY, nowMs);
    }

    /** The key's use within the last 24 hours, in this life of the tenant. */
    public @Nullable IdempotencyRow earlierUse(String epoch) {
        if (name == null) {
            return null;
        }
        List<KeyDay> days = KeyDays.of(snapshot);
        for (int index = days.size() - 1; index >= 0; index--) {
            IdempotencyRow use = slot(name, days.get(index).getNumber()).find();
            if (use != null && nowMs - use.getAtMs() <= KeyDays.DAY_MS && Epochs.sameLineage(use.getEpoch(), epoch)) {
                return use;
            }
        }
        return null;
    }

    /** The first reply again, less whatever has been erased since. */
    public Reply repeat(TenantState state, IdempotencyRow use) {
        if (!use.getFingerprint().equals(fingerprint)) {
            throw Code.ALREADY_EXISTS.because("this Idempotency-Key was already used for a different request");
        }
        return use.hasFailure()
                ? Reply.newBuilder().setFailure(use.getFailure()).build()
                : Reply.newBuilder()
                        .setResponse(KeptResponses.whole(state, use))
                        .build();
    }

    public void remember(TenantState state, String epoch, Reply reply) {
        if (name == null) {
            return;
        }
        long today = KeyDays.numberAt(snapshot, nowMs);
        Slot<IdempotencyRow> slot = slot(name, today);
        OperationResponse response = reply.getResponse();
        IdempotencyRow.Builder use = IdempotencyRow.newBuilder()
                .setFingerprint(fingerprint)
                .setEpoch(epoch)
                .setAtMs(nowMs)
                .setResponse(KeptResponses.withoutContent(response));
        if (reply.hasFailure()) {
            use.setFailure(reply.getFailure());
        } else if (response.getRecordsCount() > 0) {
            for (Record record : response.getRecordsList()) {
                use.addKeptRecordKeys(ByteString.copyFrom(
                        KeptResponses.keep(overlay, state, KeptResponses.partOf(response, record), slot.key(), today)
                                .bytes()));
            }
        } else if (use.getResponse().getSerializedSize() != response.getSerializedSize()) {
            Key kept = KeptResponses.keep(overlay, state, response, slot.key(), today);
            use.setKeptKey(ByteString.copyFrom(kept.bytes()));
        }
        overlay.put(slot, use.build());
    }

    private Slot<IdempotencyRow> slot(Key named, long number) {
        Slot<IdempotencyRow> day = snapshot.in(USES).at(number);
        return day.moved(day.key().plus(named.bytes()));
    }
}
