package dev.tideline.projector.cascade;

import dev.tideline.domain.event.OwnType;
import dev.tideline.projector.member.MemberDecisions;
import dev.tideline.projector.message.MessageDecisions;
import dev.tideline.projector.record.RecordDecisions;
import dev.tideline.projector.rows.MemberRow;
import dev.tideline.projector.rows.Progress;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Hidden;
import dev.tideline.projector.state.Jobs;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.webhook.WebhookDecisions;
import dev.tideline.v1.Erasure;
import dev.tideline.v1.OperationResponse;
import java.util.List;

/** EraseMember. The member leaves at once. Its messages and records then go slice by slice, beside the tenant's other work. */
public final class MemberErasure {
    private MemberErasure() {}

    public static OperationResponse.Builder start(Step step, String id) {
        step.viewer().requireAdmin();
        MemberRow row = Members.row(step.state(), id).find();
        if (row == null) {
            throw Hidden.notFound("member", id, false);
        }
        if (row.getErased()) {
            return Step.response();
        }
        Jobs.awaitErasure(step.state(), id);
        if (row.getNumber() != 0) {
            MemberDecisions.leave(step, row, false);
            WebhookDecisions.disableThoseOf(step, id);
        }
        return resume(step, id);
    }

    public static OperationResponse.Builder resume(Step step, String id) {
        Progress.MemberErasure.Builder next = step.resumed().getMemberErasure().toBuilder();
        if (!MessageDecisions.deleteAuthoredBy(step, id, next) || !RecordDecisions.deleteOwnedBy(step, id, next)) {
            step.suspend(Progress.newBuilder().setMemberErasure(next));
            return Step.response();
        }
        step.emit(step.event(OwnType.MEMBER_ERASED, Audiences.PLATFORM, id)
                .setErasure(Erasure.newBuilder()
                        .setSinceMs(Members.row(step.state(), id).orEmpty().getFirstJoinedAtMs())
                        .setMemberId(id)
                        .addAllSeqs(Members.seqsNaming(step.state(), id).orElse(List.of()))));
        return Step.response();
    }
}
