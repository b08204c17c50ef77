package dev.tideline.projector.history;

import static dev.tideline.domain.failure.Refusal.each;

import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.projector.access.Publishing;
import dev.tideline.projector.access.ScopeAccess;
import dev.tideline.projector.record.RecordDecisions;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Hidden;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.storage.Order;
import dev.tideline.storage.Positions;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Condition;
import dev.tideline.v1.EraseObjectRequest;
import dev.tideline.v1.Erasure;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.Record;
import dev.tideline.v1.StoredEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Append and EraseObject. */
public final class Appending {
    /** The reply must fit in a record of Kafka's. */
    private static final int MAX_RECORDS_BYTES = 6 * 1024 * 1024;

    private Appending() {}

    public static OperationResponse.Builder append(Step step, AppendRequest request) {
        Publishing publishing = new Publishing(step);
        checkAccess(step, publishing, request, refusal -> true);
        if (!request.getEpoch().isEmpty()
                && !request.getEpoch().equals(step.template().getEpoch())) {
            throw Code.ABORTED.because(
                    "epoch is not the tenant's, so the decision was made on another log: read again");
        }
        each("conditions", request.getConditionsList(), condition -> judge(step, condition));

        long firstSeq = step.nextSeq();
        List<StoredEvent> events = new ArrayList<>();
        each("events", request.getEventsList(), event -> {
            Audience audience = publishing.emit(event);
            events.add(StoredEvents.of(step.template(), event, audience, step.head()));
        });
        step.apply(edit -> History.add(edit, events));
        OperationResponse.Builder response = Step.response();
        each(
                "put_records",
                request.getPutRecordsList(),
                put -> response.addRecords(RecordDecisions.put(step, put).getRecord()));
        each("delete_records", request.getDeleteRecordsList(), delete -> RecordDecisions.delete(step, delete));
        if (response.getRecordsList().stream()
                        .mapToLong(Record::getSerializedSize)
                        .sum()
                > MAX_RECORDS_BYTES) {
            throw Code.FAILED_PRECONDITION.because(
                    "the records of put_records would be larger than the limit of 6 MiB together");
        }
        return response.setFirstSeq(step.head() < firstSeq ? 0 : firstSeq);
    }

    /** A repeat needs all the access that the first call did. What has since been deleted does not hide the rest. */
    public static void checkRepeat(Step step, AppendRequest request) {
        checkAccess(step, new Publishing(step), request, Hidden::deniesAccess);
    }

    public static OperationResponse.Builder eraseObject(Step step, EraseObjectRequest request) {
        step.viewer().requireStaff();
        step.emit(step.event(OwnType.OBJECT_ERASED, Audiences.PLATFORM, request.getObjectId())
                .setErasure(Erasure.newBuilder().setObjectId(request.getObjectId())));
        return Step.response();
    }

    private static void checkAccess(
            Step step, Publishing publishing, AppendRequest request, Predicate<Refusal> counts) {
        Viewer viewer = step.viewer();
        each("events", request.getEventsList(), counts, publishing::checkAccess);
        each("conditions", request.getConditionsList(), condition -> {
            if (condition.getMatchesCount() == 0) {
                requireWholeSight(viewer, Audiences.PLATFORM);
            }
            each(
                    "matches",
                    condition.getMatchesList(),
                    counts,
                    match -> requireWholeSight(viewer, ScopeAccess.matched(viewer, match)));
        });
        each("put_records", request.getPutRecordsList(), counts, put -> RecordDecisions.checkAccess(viewer, put));
        each(
                "delete_records",
                request.getDeleteRecordsList(),
                counts,
                delete -> RecordDecisions.checkAccess(viewer, delete));
    }

    /** Else a condition would reveal a hidden event, or overlook it. */
    private static void requireWholeSight(Viewer viewer, Audience scope) {
        if (!viewer.sees(scope)) {
            throw Code.PERMISSION_DENIED.because(
                    "a member's condition needs matches that each name a scope which it sees in full");
        }
    }

    private static void judge(Step step, Condition condition) {
        if (condition.getAfterSeq() > step.head()) {
            throw Code.ABORTED.because(
                    "after_seq is past the head, so the decision was made on another log: read again");
        }
        Positions matching = new Search(step.state(), Order.ASCENDING).exact(condition.getMatchesList());
        for (long seq = condition.getAfterSeq() + 1; seq <= step.head(); ) {
            long next = matching.seek(seq);
            if (next == seq) {
                throw Code.ABORTED.because("the event at seq " + seq + " matches, and is after "
                        + condition.getAfterSeq() + ": read again");
            }
            seq = next;
        }
    }
}
