package dev.tideline.domain.shape;

import static dev.tideline.domain.event.Names.required;

import dev.tideline.domain.event.Names;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Operation;
import dev.tideline.v1.AddEmojiRequest;
import dev.tideline.v1.CreateChannelRequest;
import dev.tideline.v1.GrantRequest;
import dev.tideline.v1.Permission;
import dev.tideline.v1.PutBrandRequest;
import dev.tideline.v1.PutWorkspaceRequest;
import dev.tideline.v1.RevokeRequest;
import dev.tideline.v1.UpdateChannelRequest;
import dev.tideline.v1.UpdateServerRequest;
import java.util.List;
import java.util.regex.Pattern;

/** The shape of every operation. The switch has no default, so a new operation must say what it checks. */
public final class RequestShape {
    private static final int MAX_NAME = 256;
    private static final int MAX_PROSE = 4000;
    private static final int MAX_URL = 2048;
    private static final int MAX_TEXT = 40_000;
    private static final int MAX_REACTION = 128;
    private static final int MAX_ROLE_IDS = 250;
    private static final int MAX_MEMBER_IDS = 100_000;
    private static final int MAX_IMAGE_BYTES = 256 * 1024;
    private static final Pattern EMOJI_NAME = Pattern.compile("[A-Za-z0-9_+-]{1,64}");
    private static final Pattern WEB_URL = Pattern.compile("(?i)(https?://\\S+)?");
    /** White space, controls, Unicode's default-ignorable code points, and two symbols that are drawn as nothing. */
    private static final Pattern BLANK =
            Pattern.compile("[\\p{IsWhite_Space}\\p{Cc}\\u00AD\\u034F\\u061C\\u115F\\u1160\\u17B4\\u17B5"
                    + "\\u180B-\\u180F\\u200B-\\u200F\\u202A-\\u202E\\u2060-\\u206F\\u3164\\uFE00-\\uFE0F\\uFEFF\\uFFA0\\uFFF0-\\uFFFB"
                    + "\\x{1BCA0}-\\x{1BCA3}\\x{1D173}-\\x{1D17A}\\x{E0000}-\\x{E0FFF}\\u2800\\x{1D159}]*+");

    private RequestShape() {}

    /** The operation with its UUIDs in lower case and its times in UTC. Refuses it if it is malformed. */
    public static Operation canonical(Operation.Builder operation) {
        checkOf(operation).run();
        return operation.build();
    }

    private static Runnable checkOf(Operation.Builder op) {
        return switch (op.getRequestCase()) {
            case CREATE_TENANT ->
                () -> Names.checkLength("name", op.getCreateTenant().getName(), MAX_NAME);
            case DELETE_TENANT ->
                () -> checkOwnTenant(
                        op.getDeleteTenant().getTenant(), op.getCaller().getTenant());
            case UPDATE_SERVER -> () -> check(op.getUpdateServer());
            case ADD_EMOJI -> () -> check(op.getAddEmoji());
            case DELETE_EMOJI -> () -> required("name", op.getDeleteEmoji().getName());
            case PUT_WORKSPACE -> () -> check(op.getPutWorkspaceBuilder());
            case DELETE_WORKSPACE ->
                () -> op.getDeleteWorkspaceBuilder()
                        .setId(Names.uuid("id", op.getDeleteWorkspace().getId()));
            case PUT_BRAND -> () -> check(op.getPutBrandBuilder());
            case DELETE_BRAND ->
                () -> op.getDeleteBrandBuilder()
                        .setId(Names.uuid("id", op.getDeleteBrand().getId()));
            case GRANT -> () -> check(op.getGrantBuilder());
            case REVOKE -> () -> check(op.getRevokeBuilder());
            case PUBLISH -> () -> op.setPublish(EventShape.canonical(op.getPublish()));
            case APPEND -> () -> op.setAppend(HistoryShape.canonical(op.getAppend()));
            case ERASE_OBJECT ->
                () -> Names.checkLength(
                        "object_id",
                        required("object_id", op.getEraseObject().getObjectId()),
                        EventShape.MAX_ID_LENGTH);
            case PUT_RECORD -> () -> op.setPutRecord(RecordShape.canonical(op.getPutRecord()));
            case DELETE_RECORD -> () -> op.setDeleteRecord(RecordShape.canonical(op.getDeleteRecord()));
            case ADD_MEMBER ->
                () -> {
                    checkMember(
                            op.getAddMember().getId(),
                            op.getAddMember().getDisplayName(),
                            op.getAddMember().getPermission());
                    Names.checkCount("role_ids", op.getAddMember().getRoleIdsCount(), MAX_ROLE_IDS);
                };
            case UPDATE_MEMBER ->
                () -> checkMember(
                        op.getUpdateMember().getId(),
                        op.getUpdateMember().getDisplayName(),
                        op.getUpdateMember().getPermission());
            case SET_MEMBER_ROLES ->
                () -> {
                    Names.checkMemberId("member_id", op.getSetMemberRoles().getMemberId());
                    Names.checkCount("role_ids", op.getSetMemberRoles().getRoleIdsCount(), MAX_ROLE_IDS);
                };
            case REMOVE_MEMBER ->
                () -> Names.checkMemberId("id", op.getRemoveMember().getId());
            case UNBAN -> () -> Names.checkMemberId("id", op.getUnban().getId());
            case ERASE_MEMBER ->
                () -> Names.checkMemberId("id", op.getEraseMember().getId());
            case REVOKE_TOKENS ->
                () -> Names.checkMemberId("member_id", op.getRevokeTokens().getMemberId());
            case CREATE_ROLE -> () -> notBlank("name", op.getCreateRole().getName(), MAX_NAME);
            case UPDATE_ROLE ->
                () -> {
                    required("id", op.getUpdateRole().getId());
                    notBlank("name", op.getUpdateRole().getName(), MAX_NAME);
                };
            case DELETE_ROLE -> () -> required("id", op.getDeleteRole().getId());
            case CREATE_CHANNEL -> () -> check(op.getCreateChannel());
            case UPDATE_CHANNEL -> () -> check(op.getUpdateChannel());
            case SET_CHANNEL_ACCESS ->
                () -> {
                    required("id", op.getSetChannelAccess().getId());
                    Names.checkCount("role_ids", op.getSetChannelAccess().getRoleIdsCount(), MAX_ROLE_IDS);
                };
            case ADD_CHANNEL_MEMBERS ->
                () -> checkInvitations(
                        op.getAddChannelMembers().getChannelId(),
                        op.getAddChannelMembers().getMemberIdsCount());
            case REMOVE_CHANNEL_MEMBERS ->
                () -> checkInvitations(
                        op.getRemoveChannelMembers().getChannelId(),
                        op.getRemoveChannelMembers().getMemberIdsCount());
            case DELETE_CHANNEL -> () -> required("id", op.getDeleteChannel().getId());
            case OPEN_DM -> () -> Names.checkCount("member_ids", op.getOpenDm().getMemberIdsCount(), MAX_MEMBER_IDS);
            case JOIN_CHANNEL ->
                () -> required("channel_id", op.getJoinChannel().getChannelId());
            case LEAVE_CHANNEL ->
                () -> required("channel_id", op.getLeaveChannel().getChannelId());
            case SET_CHANNEL_MODE ->
                () -> Names.checkOneOf(
                        "mode",
                        op.getSetChannelMode().getMode().name(),
                        List.of("CHANNEL_MODE_ROLES", "CHANNEL_MODE_OPT_IN"));
            case SEND_MESSAGE ->
                () -> {
                    required("channel_id", op.getSendMessage().getChannelId());
                    notBlank("text", op.getSendMessage().getText(), MAX_TEXT);
                };
            case EDIT_MESSAGE ->
                () -> {
                    required("id", op.getEditMessage().getId());
                    notBlank("text", op.getEditMessage().getText(), MAX_TEXT);
                };
            case DELETE_MESSAGE -> () -> required("id", op.getDeleteMessage().getId());
            case ADD_REACTION ->
                () -> {
                    required("message_id", op.getAddReaction().getMessageId());
                    notBlank("emoji", op.getAddReaction().getEmoji(), MAX_REACTION);
                };
            case REMOVE_REACTION ->
                () -> {
                    required("message_id", op.getRemoveReaction().getMessageId());
                    Names.checkLength(
                            "emoji", required("emoji", op.getRemoveReaction().getEmoji()), MAX_REACTION);
                };
            case MARK_READ ->
                () -> Names.checkNotNegative("seq", op.getMarkRead().getSeq());
            case CREATE_WEBHOOK -> () -> WebhookShape.check(op.getCreateWebhookBuilder());
            case UPDATE_WEBHOOK -> () -> WebhookShape.check(op.getUpdateWebhook());
            case SEEK_WEBHOOK -> () -> WebhookShape.check(op.getSeekWebhook());
            case ROTATE_WEBHOOK_SECRET ->
                () -> required("id", op.getRotateWebhookSecret().getId());
            case TEST_WEBHOOK -> () -> required("id", op.getTestWebhook().getId());
            case DELETE_WEBHOOK -> () -> required("id", op.getDeleteWebhook().getId());
            case REPORT_WEBHOOKS, REQUEST_NOT_SET -> () -> {};
        };
    }

    private static void check(UpdateServerRequest request) {
        if (request.hasName()) {
            notBlank("name", request.getName(), MAX_NAME);
        }
        Names.checkLength("description", request.getDescription(), MAX_PROSE);
        checkUrl("banner_url", request.getBannerUrl());
        checkUrl("icon_url", request.getIconUrl());
    }

    private static void check(AddEmojiRequest request) {
        if (!EMOJI_NAME.matcher(request.getName()).matches()) {
            throw Names.wrong("name", "1 to 64 letters, digits, _, + or -", request.getName());
        }
        if (request.getImage().size() > MAX_IMAGE_BYTES) {
            throw Refusal.invalid("image is larger than the limit of 256 KiB");
        }
    }

    private static void check(PutWorkspaceRequest.Builder request) {
        Names.checkLength(
                "name", request.setId(Names.uuid("id", request.getId())).getName(), MAX_NAME);
    }

    private static void check(PutBrandRequest.Builder request) {
        request.setId(Names.uuid("id", request.getId()))
                .setWorkspaceId(Names.optionalUuid("workspace_id", request.getWorkspaceId()));
        Names.checkLength("name", request.getName(), MAX_NAME);
    }

    private static void check(GrantRequest.Builder request) {
        checkGrant(request.getMemberId(), request.getWorkspaceId(), request.getBrandId());
        request.setWorkspaceId(Names.optionalUuid("workspace_id", request.getWorkspaceId()))
                .setBrandId(Names.optionalUuid("brand_id", request.getBrandId()));
    }

    private static void check(RevokeRequest.Builder request) {
        checkGrant(request.getMemberId(), request.getWorkspaceId(), request.getBrandId());
        request.setWorkspaceId(Names.optionalUuid("workspace_id", request.getWorkspaceId()))
                .setBrandId(Names.optionalUuid("brand_id", request.getBrandId()));
    }

    private static void check(CreateChannelRequest request) {
        notBlank("name", request.getName(), MAX_NAME);
        Names.checkLength("topic", request.getTopic(), MAX_PROSE);
        Names.checkCount("role_ids", request.getRoleIdsCount(), MAX_ROLE_IDS);
        Names.checkCount("member_ids", request.getMemberIdsCount(), MAX_MEMBER_IDS);
    }

    private static void check(UpdateChannelRequest request) {
        required("id", request.getId());
        if (request.hasName()) {
            notBlank("name", request.getName(), MAX_NAME);
        }
        Names.checkLength("topic", request.getTopic(), MAX_PROSE);
    }

    private static void checkGrant(String memberId, String workspaceId, String brandId) {
        Names.checkMemberId("member_id", memberId);
        if (workspaceId.isEmpty() == brandId.isEmpty()) {
            throw Refusal.invalid("give exactly one of workspace_id and brand_id");
        }
    }

    private static void checkMember(String id, String displayName, Permission permission) {
        Names.checkMemberId("id", id);
        Names.checkLength("display_name", displayName, MAX_NAME);
        if (permission == Permission.UNRECOGNIZED) {
            throw Refusal.invalid(
                    "permission must be one of " + Permission.getDescriptor().getValues());
        }
    }

    private static void checkInvitations(String channelId, int memberCount) {
        required("channel_id", channelId);
        Names.checkCount("member_ids", memberCount, MAX_MEMBER_IDS);
    }

    /** The refusal leaves the right id out, as finding it is the point. */
    private static void checkOwnTenant(String named, String own) {
        if (!named.equals(own)) {
            throw Names.wrong("tenant", "the id of the token's tenant, to confirm its deletion", named);
        }
    }

    private static void checkUrl(String field, String url) {
        Names.checkLength(field, url, MAX_URL);
        if (!WEB_URL.matcher(url).matches()) {
            throw Names.wrong(field, "an http or https URL", url);
        }
    }

    private static void notBlank(String field, String text, int mostCharacters) {
        Names.checkLength(field, text, mostCharacters);
        if (BLANK.matcher(text).matches()) {
            throw Refusal.invalid(field + " must not be blank");
        }
    }
}
