package dev.tideline.projector.engine;

import com.google.protobuf.MessageLite;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Query;
import dev.tideline.internal.TokenBar;
import dev.tideline.internal.View;
import dev.tideline.internal.ViewQuery;
import dev.tideline.projector.access.ScopeAccess;
import dev.tideline.projector.access.ScopeReads;
import dev.tideline.projector.access.Scopes;
import dev.tideline.projector.channel.ChannelReads;
import dev.tideline.projector.channel.Channels;
import dev.tideline.projector.channel.MemberChannels;
import dev.tideline.projector.member.MemberReads;
import dev.tideline.projector.member.Members;
import dev.tideline.projector.member.Revocations;
import dev.tideline.projector.message.MessageReads;
import dev.tideline.projector.record.RecordReads;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.rows.MemberRow;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.step.Viewer;
import dev.tideline.projector.store.Cut;
import dev.tideline.projector.store.SharedStore;
import dev.tideline.projector.tenant.CustomEmoji;
import dev.tideline.projector.tenant.Tenants;
import dev.tideline.runtime.failure.Code;
import dev.tideline.runtime.failure.Refusal;

/** Sends each query to its read. */
final class Queries {
    /** No answer can be given just now. */
    static final Answer ASK_AGAIN = Answer.newBuilder().setMovedTo("").build();

    /** Above the largest answer that the limits on writes allow. A store of format 2 was not held to them. */
    private static final int MAX_ANSWER_BYTES = 48 * 1024 * 1024;

    private Queries() {}

    static Answer.Builder answer(SharedStore.Reading reading, Snapshots snapshots, Query query) {
        Cut cut = reading.cut();
        HeadRow head = Tenants.heads(cut).at(query.getCaller().getTenant()).orEmpty();
        Answer.Builder answer = Answer.newBuilder()
                .setEpoch(head.getEpoch())
                .setSeq(head.getSeq())
                .setDeleted(head.getDeleted());
        try {
            if (head.getSeq() == 0 || head.getDeleted()) {
                throw Tenants.absence(head, query.getCaller());
            }
            Tenants.checkToken(head, query.getCaller());
            TenantState state = TenantState.of(cut, head.getTenant(), head.getEpoch());
            Viewer viewer = Viewer.admit(state, query.getCaller());
            if (head.getReadsHeld() || (query.hasTail() && TailErasures.arePending(state))) {
                return answer.setMovedTo("");
            }
            if (!query.hasTail()) {
                // The tail changes most, and nothing else reads it.
                reading.narrowTo(state.space(), Tail.chunks(state).key());
            }
            MessageLite result = read(viewer, head, snapshots, query);
            if (result.getSerializedSize() > MAX_ANSWER_BYTES) {
                throw Code.RESOURCE_EXHAUSTED.because("the answer would be larger than the limit of 48 MiB");
            }
            return answer.setResult(result.toByteString());
        } catch (Refusal refusal) {
            return answer.setFailure(refusal.toFailure());
        }
    }

    private static MessageLite read(Viewer viewer, HeadRow head, Snapshots snapshots, Query query) {
        TenantState state = viewer.state();
        return switch (query.getQuestionCase()) {
            case VIEW -> view(viewer, query.getView());
            case TAIL -> Tail.after(state, query.getTail().getAfterSeq());
            case MAY_SIGNAL ->
                query.getMaySignal().isEmpty() ? viewer.requireMember() : Channels.seen(viewer, query.getMaySignal());
            case LIST_EMOJI -> CustomEmoji.list(state);
            case EMOJI_IMAGE -> CustomEmoji.image(state, query.getEmojiImage());

            case GET_SERVER_INFO -> Tenants.serverInfo(state);
            case ISSUE_TOKEN -> {
                viewer.requireStaff();
                String id = Members.require(state, query.getIssueToken().getMemberId())
                        .getMember()
                        .getId();
                yield TokenBar.newBuilder()
                        .setRefusedThroughEpochSecond(Revocations.refusedThrough(state, head, id, false))
                        .build();
            }
            case LIST_MESSAGES -> MessageReads.list(viewer, query.getListMessages());
            case GET_MESSAGES -> MessageReads.get(viewer, query.getGetMessages());
            case GET_RECORDS -> RecordReads.get(viewer, head.getSeq(), query.getGetRecords());
            case LIST_RECORDS -> RecordReads.list(viewer, head.getSeq(), query.getListRecords());
            case LIST_MEMBERS -> MemberReads.list(state, query.getListMembers());
            case LIST_CHANNELS -> ChannelReads.list(viewer, query.getListChannels());
            case LIST_CHANNEL_MEMBERS -> ChannelReads.members(viewer, query.getListChannelMembers());
            case LIST_WORKSPACES -> ScopeReads.workspaces(viewer, query.getListWorkspaces());
            case LIST_BRANDS -> ScopeReads.brands(viewer, query.getListBrands());
            case LIST_GRANTS -> ScopeReads.grants(viewer, query.getListGrants());
            case GET_STATE -> snapshots.take(viewer, head);
            case QUESTION_NOT_SET ->
                throw Code.UNIMPLEMENTED.because(
                        "this projector does not know the query: upgrade projectors before gateways");
        };
    }

    private static View view(Viewer viewer, ViewQuery query) {
        ScopeAccess.checkFilters(viewer, query.getWorkspaceId(), query.getBrandId());
        if (!viewer.isMember()) {
            return View.getDefaultInstance();
        }
        MemberRow member = viewer.requireMember();
        View.Builder view = View.newBuilder()
                .setMemberNumber(member.getNumber())
                .setJoinedSeq(member.getJoinedSeq())
                .setRejoinedSeq(member.getRejoined() ? member.getJoinedSeq() : 0)
                .addAllChannels(new MemberChannels(viewer.state(), member).all());
        Scopes.grants(viewer.state(), member.getNumber()).forEach(grant -> {
            if (grant.getBrandId().isEmpty()) {
                view.addWorkspaceIds(grant.getWorkspaceId());
            } else {
                view.addBrandIds(grant.getBrandId());
            }
        });
        return view.build();
    }
}
