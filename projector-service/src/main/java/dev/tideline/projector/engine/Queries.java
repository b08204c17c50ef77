package dev.tideline.projector.engine;

import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.MessageLite;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Query;
import dev.tideline.internal.TokenCutoff;
import dev.tideline.internal.View;
import dev.tideline.projector.access.ScopeReads;
import dev.tideline.projector.channel.ChannelReads;
import dev.tideline.projector.history.HistoryReads;
import dev.tideline.projector.member.MemberReads;
import dev.tideline.projector.message.MessageReads;
import dev.tideline.projector.record.RecordReads;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.Revocations;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.state.Tenants;
import dev.tideline.projector.store.SharedStore;
import dev.tideline.projector.store.Snapshot;
import dev.tideline.projector.tail.Tail;
import dev.tideline.projector.tail.TailErasures;
import dev.tideline.projector.tenant.CustomEmoji;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.projector.webhook.WebhookReads;
import org.jspecify.annotations.Nullable;

/** Sends each query to its read. */
final class Queries {
    /** No answer can be given just now. */
    static final Answer ASK_AGAIN = Answer.newBuilder().setMovedTo("").build();

    /** Above the largest answer that the limits on writes allow. A store of format 2 was not held to them. */
    private static final int MAX_ANSWER_BYTES = 48 * 1024 * 1024;

    private final Views views;
    private final StateReads states;

    Queries(long cacheBytes) {
        views = new Views(cacheBytes * 2 / 3);
        states = new StateReads(cacheBytes / 3, views);
    }

    /** The answer to a view query, if it is known without reading more than the head. */
    Answer.@Nullable Builder recall(Snapshot snapshot, Query query) {
        HeadRow head = headOf(snapshot, query);
        ByteString view = views.recall(head, query);
        return view == null ? null : answerAt(head).setResult(view);
    }

    Answer.Builder answer(SharedStore.Reading reading, Query query) {
        Snapshot snapshot = reading.snapshot();
        HeadRow head = headOf(snapshot, query);
        Answer.Builder answer = answerAt(head);
        try {
            if (head.getSeq() == 0 || head.getDeleted()) {
                throw Tenants.absence(head, query.getCaller());
            }
            Tenants.checkToken(head, query.getCaller());
            TenantState state = TenantState.of(snapshot, head.getTenant(), head.getEpoch());
            if (query.getCaller().hasWebhook()) {
                WebhookReads.requireUnchanged(state, query.getCaller().getWebhook());
            }
            Viewer viewer = Viewer.admit(state, query.getCaller());
            if (head.getReadsHeld() || (query.hasTail() && TailErasures.arePending(state))) {
                return answer.setMovedTo("");
            }
            if (!query.hasTail()) {
                // The tail changes most, and nothing else reads it.
                reading.narrowTo(state.space(), Tail.chunks(state).key());
            }
            MessageLite result = read(viewer, head, query);
            if (result.getSerializedSize() > MAX_ANSWER_BYTES) {
                throw Code.RESOURCE_EXHAUSTED.because("the answer would be larger than the limit of 48 MiB");
            }
            return answer.setResult(result instanceof BytesValue encoded ? encoded.getValue() : result.toByteString());
        } catch (Refusal refusal) {
            return answer.setFailure(refusal.toFailure());
        }
    }

    private static HeadRow headOf(Snapshot snapshot, Query query) {
        return Tenants.heads(snapshot).at(query.getCaller().getTenant()).orEmpty();
    }

    private static Answer.Builder answerAt(HeadRow head) {
        return Answer.newBuilder()
                .setEpoch(head.getEpoch())
                .setSeq(head.getSeq())
                .setDeleted(head.getDeleted());
    }

    /** A {@link BytesValue} holds a result that is encoded already. */
    private MessageLite read(Viewer viewer, HeadRow head, Query query) {
        TenantState state = viewer.state();
        return switch (query.getQuestionCase()) {
            case VIEW -> views.answer(viewer, head, query);
            case TAIL -> Tail.after(state, query.getTail().getAfterSeq());
            case MAY_SIGNAL ->
                query.getMaySignal().isEmpty() ? viewer.requireMember() : viewer.seenChannel(query.getMaySignal());
            case LIST_EMOJI -> CustomEmoji.list(state);
            case EMOJI_IMAGE -> CustomEmoji.image(state, query.getEmojiImage());

            case GET_SERVER_INFO -> Tenants.serverInfo(state);
            case ISSUE_TOKEN -> {
                viewer.requireStaff();
                String id = Members.require(state, query.getIssueToken().getMemberId())
                        .getMember()
                        .getId();
                yield TokenCutoff.newBuilder()
                        .setRefusedThroughEpochSecond(Revocations.refusedThrough(state, head, id, false))
                        .build();
            }
            case READ_EVENTS ->
                BytesValue.of(HistoryReads.read(
                        viewer,
                        viewer.isStaff() ? View.getDefaultInstance() : views.of(viewer, head),
                        head,
                        query.getReadEvents()));
            case LIST_MESSAGES -> MessageReads.list(viewer, query.getListMessages());
            case GET_MESSAGES -> MessageReads.get(viewer, query.getGetMessages());
            case GET_RECORDS -> RecordReads.get(viewer, head.getSeq(), query.getGetRecords());
            case LIST_RECORDS -> RecordReads.list(viewer, head.getSeq(), query.getListRecords());
            case LIST_MEMBERS -> MemberReads.list(state, query.getListMembers());
            case LIST_CHANNELS -> ChannelReads.list(viewer, query.getListChannels());
            case LIST_CHANNEL_MEMBERS -> MemberReads.ofChannel(viewer, query.getListChannelMembers());
            case LIST_WORKSPACES -> ScopeReads.workspaces(viewer, query.getListWorkspaces());
            case LIST_BRANDS -> ScopeReads.brands(viewer, query.getListBrands());
            case LIST_GRANTS -> ScopeReads.grants(viewer, query.getListGrants());
            case LIST_WEBHOOKS -> WebhookReads.list(viewer, query.getListWebhooks());
            case LIST_WEBHOOK_ATTEMPTS ->
                WebhookReads.attempts(viewer, query.getListWebhookAttempts().getId());
            case WEBHOOK_ROSTER -> WebhookReads.roster(viewer);
            case GET_STATE -> states.take(viewer, head);
            case QUESTION_NOT_SET ->
                throw Code.UNIMPLEMENTED.because(
                        "this projector does not know the query: upgrade projectors before gateways");
        };
    }
}
