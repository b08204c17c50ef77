package dev.tideline.projector.engine;

import dev.tideline.domain.failure.Code;
import dev.tideline.internal.Operation;
import dev.tideline.projector.access.Publishing;
import dev.tideline.projector.access.ScopeDecisions;
import dev.tideline.projector.cascade.MemberErasure;
import dev.tideline.projector.cascade.MemberRemoval;
import dev.tideline.projector.channel.ChannelDecisions;
import dev.tideline.projector.channel.SightChanges;
import dev.tideline.projector.history.Appending;
import dev.tideline.projector.member.MemberDecisions;
import dev.tideline.projector.member.RoleDecisions;
import dev.tideline.projector.member.TokenDecisions;
import dev.tideline.projector.message.MessageDecisions;
import dev.tideline.projector.record.RecordDecisions;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.tenant.CustomEmoji;
import dev.tideline.projector.tenant.TenantDecisions;
import dev.tideline.projector.unread.Unread;
import dev.tideline.projector.webhook.ProgressReports;
import dev.tideline.projector.webhook.WebhookDecisions;
import dev.tideline.v1.OperationResponse;

/** Sends each operation to its decision. The switch has no default, so a new operation does not compile until it is here. */
final class Decisions {
    private Decisions() {}

    static OperationResponse.Builder decide(Step step, Operation operation) {
        String tenant = operation.getCaller().getTenant();
        return switch (operation.getRequestCase()) {
            case CREATE_TENANT -> TenantDecisions.create(step, tenant, operation.getCreateTenant());
            case DELETE_TENANT -> TenantDecisions.delete(step, tenant);
            case UPDATE_SERVER -> TenantDecisions.updateServer(step, tenant, operation.getUpdateServer());
            case ADD_EMOJI -> CustomEmoji.add(step, operation.getAddEmoji());
            case DELETE_EMOJI -> CustomEmoji.delete(step, operation.getDeleteEmoji());
            case PUT_WORKSPACE -> ScopeDecisions.putWorkspace(step, operation.getPutWorkspace());
            case DELETE_WORKSPACE -> ScopeDecisions.deleteWorkspace(step, operation.getDeleteWorkspace());
            case PUT_BRAND -> ScopeDecisions.putBrand(step, operation.getPutBrand());
            case DELETE_BRAND -> ScopeDecisions.deleteBrand(step, operation.getDeleteBrand());
            case GRANT -> ScopeDecisions.grant(step, operation.getGrant());
            case REVOKE -> ScopeDecisions.revoke(step, operation.getRevoke());
            case PUBLISH -> Publishing.publish(step, operation.getPublish());
            case APPEND -> Appending.append(step, operation.getAppend());
            case ERASE_OBJECT -> Appending.eraseObject(step, operation.getEraseObject());
            case PUT_RECORD -> RecordDecisions.put(step, operation.getPutRecord());
            case DELETE_RECORD -> RecordDecisions.delete(step, operation.getDeleteRecord());
            case ADD_MEMBER -> MemberDecisions.add(step, operation.getAddMember());
            case UPDATE_MEMBER -> MemberDecisions.update(step, operation.getUpdateMember());
            case SET_MEMBER_ROLES -> MemberDecisions.setRoles(step, operation.getSetMemberRoles());
            case REMOVE_MEMBER -> MemberRemoval.remove(step, operation.getRemoveMember());
            case UNBAN -> MemberDecisions.unban(step, operation.getUnban());
            case ERASE_MEMBER ->
                MemberErasure.start(step, operation.getEraseMember().getId());
            case REVOKE_TOKENS -> TokenDecisions.revoke(step, tenant, operation.getRevokeTokens());
            case CREATE_ROLE -> RoleDecisions.create(step, operation.getCreateRole());
            case UPDATE_ROLE -> RoleDecisions.update(step, operation.getUpdateRole());
            case DELETE_ROLE -> RoleDecisions.delete(step, operation.getDeleteRole());
            case CREATE_CHANNEL -> ChannelDecisions.create(step, operation.getCreateChannel());
            case UPDATE_CHANNEL -> ChannelDecisions.update(step, operation.getUpdateChannel());
            case SET_CHANNEL_ACCESS -> ChannelDecisions.setAccess(step, operation.getSetChannelAccess());
            case ADD_CHANNEL_MEMBERS -> ChannelDecisions.addMembers(step, operation.getAddChannelMembers());
            case REMOVE_CHANNEL_MEMBERS -> ChannelDecisions.removeMembers(step, operation.getRemoveChannelMembers());
            case DELETE_CHANNEL -> ChannelDecisions.delete(step, operation.getDeleteChannel());
            case OPEN_DM -> ChannelDecisions.openDm(step, operation.getOpenDm());
            case JOIN_CHANNEL -> ChannelDecisions.join(step, operation.getJoinChannel());
            case LEAVE_CHANNEL -> ChannelDecisions.leave(step, operation.getLeaveChannel());
            case SET_CHANNEL_MODE -> ChannelDecisions.setMode(step, operation.getSetChannelMode());
            case SEND_MESSAGE -> MessageDecisions.send(step, operation.getSendMessage());
            case EDIT_MESSAGE -> MessageDecisions.edit(step, operation.getEditMessage());
            case DELETE_MESSAGE -> MessageDecisions.delete(step, operation.getDeleteMessage());
            case ADD_REACTION ->
                MessageDecisions.react(
                        step,
                        operation.getAddReaction().getMessageId(),
                        operation.getAddReaction().getEmoji(),
                        true);
            case REMOVE_REACTION ->
                MessageDecisions.react(
                        step,
                        operation.getRemoveReaction().getMessageId(),
                        operation.getRemoveReaction().getEmoji(),
                        false);
            case MARK_READ -> Unread.markRead(step, operation.getMarkRead());
            case CREATE_WEBHOOK -> WebhookDecisions.create(step, operation.getCreateWebhook(), operation.getSecret());
            case UPDATE_WEBHOOK -> WebhookDecisions.update(step, operation.getUpdateWebhook());
            case SEEK_WEBHOOK -> WebhookDecisions.seek(step, operation.getSeekWebhook());
            case ROTATE_WEBHOOK_SECRET ->
                WebhookDecisions.rotateSecret(
                        step, operation.getRotateWebhookSecret().getId(), operation.getSecret());
            case TEST_WEBHOOK ->
                WebhookDecisions.test(step, operation.getTestWebhook().getId());
            case DELETE_WEBHOOK ->
                WebhookDecisions.delete(step, operation.getDeleteWebhook().getId());
            case REPORT_WEBHOOKS -> ProgressReports.take(step, operation.getReportWebhooks());
            case REQUEST_NOT_SET ->
                throw Code.UNIMPLEMENTED.because(
                        "this projector does not know the operation: upgrade projectors before ingest");
        };
    }

    /** The next slice of a job. Where its first slices changed nothing that the checks read, that is the decision again. */
    static OperationResponse.Builder resume(Step step, Operation operation) {
        return switch (step.resumed().getKindCase()) {
            case SIGHT_CHANGE -> {
                SightChanges.announce(step, step.resumed().getSightChange());
                yield Step.response();
            }
            case MEMBER_ERASURE ->
                MemberErasure.resume(step, operation.getEraseMember().getId());
            case MEMBER_LOOKUP, MARK_READ, LAST_DELETED_BRAND_ID, KIND_NOT_SET -> decide(step, operation);
        };
    }
}
