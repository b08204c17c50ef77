package dev.tideline.projector.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tideline.domain.event.Names;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.shape.JsonDocuments;
import dev.tideline.projector.access.ScopeAccess;
import dev.tideline.projector.rows.Progress;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Hidden;
import dev.tideline.projector.state.Scopes;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.storage.Key;
import dev.tideline.v1.Audience;
import dev.tideline.v1.DeleteRecordRequest;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.PutRecordRequest;
import dev.tideline.v1.Record;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PutRecord and DeleteRecord. */
public final class RecordDecisions {
    private static final int MAX_CHANGED_FIELDS = 1000;

    /** A document of many small members takes this many times as long to merge as to copy. */
    private static final int MERGE_COST = 4;

    private RecordDecisions() {}

    /** What {@link #put} asks of the caller. */
    public static void checkAccess(Viewer viewer, PutRecordRequest request) {
        var unused = writableAudience(viewer, visible(viewer, request.getEntity(), request.getId()), request);
    }

    /** What {@link #delete} asks of the caller. */
    public static void checkAccess(Viewer viewer, DeleteRecordRequest request) {
        var unused = deletable(viewer, request);
    }

    public static OperationResponse.Builder put(Step step, PutRecordRequest request) {
        Records.Found found = visible(step.viewer(), request.getEntity(), request.getId());
        Record.Builder record = Record.newBuilder()
                .setEntity(request.getEntity())
                .setId(request.getId())
                .setWorkspaceId(request.getWorkspaceId())
                .setBrandId(request.getBrandId())
                .setMemberId(request.getMemberId());
        step.state()
                .budget()
                .charge((long) MERGE_COST
                        * (request.getFields().length()
                                + (found == null
                                        ? 0
                                        : found.record().getFields().length())));
        MergePatch patch = new MergePatch(request.getFields());
        Names.checkCount("fields", patch.names().size(), MAX_CHANGED_FIELDS);
        Audience audience = writableAudience(step.viewer(), found, request);
        if (found == null) {
            checkVersion(request.hasExpectedVersion(), request.getExpectedVersion(), 0);
            long version = Records.firstVersion(step.state(), request.getEntity(), request.getId(), step.nextSeq());
            return save(step, "created", record.setVersion(version).setFields(request.getFields()), audience, patch);
        }
        Record before = found.record();
        checkVersion(request.hasExpectedVersion(), request.getExpectedVersion(), before.getVersion());
        if (!scopeIds(record).equals(List.of("", "", "")) && !scopeIds(record).equals(scopeIds(before.toBuilder()))) {
            throw Code.FAILED_PRECONDITION.because("a record's scope is fixed at its creation");
        }
        String merged = patch.applyTo(before.getFields()).orElse(null);
        if (merged == null) {
            return Step.response().setRecord(before);
        }
        JsonDocuments.checkSize("the record after the merge", merged);
        return save(
                step,
                "updated",
                before.toBuilder().setVersion(before.getVersion() + 1).setFields(merged),
                found.audience(),
                patch);
    }

    public static OperationResponse.Builder delete(Step step, DeleteRecordRequest request) {
        Records.Found found = deletable(step.viewer(), request);
        checkVersion(
                request.hasExpectedVersion(),
                request.getExpectedVersion(),
                found.record().getVersion());
        remove(step, found);
        return Step.response();
    }

    /** Deletes the records in a member's own scope for as long as the budget lasts, and tells whether that was all. */
    public static boolean deleteOwnedBy(Step step, String memberId, Progress.MemberErasure.Builder next) {
        Slot<Record> owned = Scopes.inScope(Records.all(step.state()), Audiences.self(memberId));
        for (Map.Entry<Key, Record> row :
                owned.from(new Key(next.getNextRecordKey().toByteArray()))) {
            remove(
                    step,
                    requireNonNull(Records.find(
                            step.state(),
                            row.getValue().getEntity(),
                            row.getValue().getId())));
            if (step.isSpent()) {
                next.setNextRecordKey(ByteString.copyFrom(row.getKey().bytes()));
                return false;
            }
        }
        return true;
    }

    private static Audience writableAudience(Viewer viewer, Records.@Nullable Found found, PutRecordRequest request) {
        if (found == null) {
            return ScopeAccess.writable(viewer, request.getWorkspaceId(), request.getBrandId(), request.getMemberId());
        }
        ScopeAccess.requireWrite(viewer, found.audience());
        return found.audience();
    }

    private static Records.Found deletable(Viewer viewer, DeleteRecordRequest request) {
        Records.Found found = visible(viewer, request.getEntity(), request.getId());
        if (found == null) {
            throw Hidden.notFound("record", request.getId(), false);
        }
        ScopeAccess.requireWrite(viewer, found.audience());
        return found;
    }

    private static Records.@Nullable Found visible(Viewer viewer, String entity, String id) {
        Records.Found found = Records.find(viewer.state(), entity, id);
        if (found != null && !viewer.sees(found.audience())) {
            throw Hidden.notFound("record", id, true);
        }
        return found;
    }

    private static void checkVersion(boolean expected, long expectedVersion, long version) {
        if (expected && expectedVersion != version) {
            throw Code.ABORTED.because("expected_version is " + expectedVersion + " but the record "
                    + (version == 0 ? "does not exist" : "is at version " + version));
        }
    }

    private static OperationResponse.Builder save(
            Step step, String verb, Record.Builder draft, Audience audience, MergePatch patch) {
        Record record = draft.setSeq(step.nextSeq()).build();
        step.emit(event(step, verb, record, audience)
                .addAllChangedFields(patch.names())
                .setPayload(record.getFields()));
        return Step.response().setRecord(record);
    }

    private static void remove(Step step, Records.Found found) {
        step.emit(event(step, "deleted", found.record(), found.audience())
                .setErasure(Erasure.newBuilder().setSinceMs(found.createdAtMs()).setRecord(nameOf(found.record()))));
    }

    private static Envelope.Builder event(Step step, String verb, Record record, Audience audience) {
        return step.event(record.getEntity() + "." + verb, audience)
                .addObjectIds(record.getId())
                .setRecord(record.toBuilder().clearFields().setSeq(step.nextSeq()));
    }

    private static Record nameOf(Record record) {
        return Record.newBuilder()
                .setEntity(record.getEntity())
                .setId(record.getId())
                .build();
    }

    private static List<String> scopeIds(Record.Builder record) {
        return List.of(record.getWorkspaceId(), record.getBrandId(), record.getMemberId());
    }
}
