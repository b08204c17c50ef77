package dev.tideline.model;

import static dev.tideline.model.Turn.require;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Reply;
import dev.tideline.model.World.Holder;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.OperationResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Judges each of the engine's replies by the naive rules, and moves the world on. */
final class Model {
    private static final Set<Code> ACCESS_ERRORS = Set.of(Code.PERMISSION_DENIED, Code.NOT_FOUND);

    /** Null while the tenant does not exist. */
    World world;

    long head;
    private final Map<KeyUse, FirstUse> keys = new HashMap<>();

    /** Revocations outlive the tenant. */
    private final Map<Holder, Long> revokedAtSecond = new HashMap<>();

    /** When the tenant was last deleted; -1 if it never was. */
    private long deletedAtSecond = -1;

    private record KeyUse(Holder holder, String key) {}

    private record FirstUse(ByteString fingerprint, long seq) {}

    void judge(Operation operation, Reply reply, List<Envelope> events, long nowMs) {
        Caller caller = operation.getCaller();
        Holder holder = new Holder(caller.getSubject(), caller.getStaff());
        KeyUse use = new KeyUse(holder, operation.getIdempotencyKey());
        Code actual = reply.hasFailure() ? Refusal.of(reply.getFailure()).code() : null;
        Code expected = null;
        try {
            if (world != null || !operation.hasDeleteTenant() || !keys.containsKey(use)) {
                admit(operation, holder);
            }
            if (keys.containsKey(use) && (world != null || operation.hasDeleteTenant())) {
                assertThat(events).as("a repeat's events").isEmpty();
                judgeRepeat(keys.get(use), operation, reply, actual);
                return;
            }
            apply(operation, reply.getResponse(), events, nowMs);
            if (!use.key().isEmpty()) {
                keys.put(use, new FirstUse(operation.getFingerprint(), head));
            }
        } catch (Refusal refusal) {
            expected = refusal.code();
            assertThat(events).as("the events of what should be %s", expected).isEmpty();
        }
        assertThat(actual).isEqualTo(expected);
    }

    private void admit(Operation operation, Holder holder) {
        if (world != null || operation.hasCreateTenant()) {
            require(operation.getCaller().getIssuedAtEpochSecond() > deletedAtSecond, Code.UNAUTHENTICATED);
        }
        if (world == null) {
            require(holder.staff() || deletedAtSecond >= 0, Code.PERMISSION_DENIED);
            require(holder.staff() && operation.hasCreateTenant(), Code.NOT_FOUND);
        }
        require(
                operation.getCaller().getIssuedAtEpochSecond() > revokedAtSecond.getOrDefault(holder, -1L),
                Code.UNAUTHENTICATED);
        if (world != null) {
            require(holder.staff() || world.members.containsKey(holder.subject()), Code.PERMISSION_DENIED);
        }
    }

    /** Access comes before the key, and may have been lost since. IdempotencyTest has those cases. */
    private static void judgeRepeat(FirstUse first, Operation operation, Reply reply, Code actual) {
        if (actual == null || !ACCESS_ERRORS.contains(actual)) {
            require(first.fingerprint().equals(operation.getFingerprint()), Code.ALREADY_EXISTS);
            assertThat(reply.getResponse().getSeq()).isEqualTo(first.seq());
        }
    }

    private void apply(Operation operation, OperationResponse response, List<Envelope> events, long nowMs) {
        boolean fresh = world == null;
        if (fresh) {
            world = new World();
            head = 0;
            keys.clear();
        }
        Turn turn = new Turn(world, operation.getCaller(), response, events, head, nowMs);
        ruleOf(turn, operation, fresh).run();
        turn.world.rooms.values().forEach(turn::settleSight);
        assertThat(!events.isEmpty())
                .as("there are events just when something changed")
                .isEqualTo(turn.changed);
        for (Envelope event : events) {
            assertThat(event.getSeq()).isEqualTo(++head);
        }
        assertThat(response.getSeq()).as("the response's seq").isEqualTo(head);
    }

    private Runnable ruleOf(Turn turn, Operation op, boolean fresh) {
        ScopeRules scopes = new ScopeRules(turn, turn.world);
        MemberRules members = new MemberRules(turn, turn.world);
        ChannelRules channels = new ChannelRules(turn, turn.world);
        MessageRules messages = new MessageRules(turn, turn.world);
        WebhookRules webhooks = new WebhookRules(turn, turn.world);
        return switch (op.getRequestCase()) {
            case CREATE_TENANT ->
                () -> {
                    turn.permit(turn.caller.getStaff());
                    require(fresh, Code.ALREADY_EXISTS);
                    turn.tellScope("tenant.created", Calls.TENANT, "");
                };
            case DELETE_TENANT ->
                () -> {
                    turn.permit(turn.caller.getStaff());
                    turn.tellScope("tenant.deleted", Calls.TENANT, "");
                    deletedAtSecond = turn.nowMs / 1000;
                    world = null;
                };
            case UPDATE_SERVER -> () -> describe(turn, op.getUpdateServer().getDescription());
            case ADD_EMOJI -> () -> changeEmoji(turn, op.getAddEmoji().getName(), true);
            case DELETE_EMOJI -> () -> changeEmoji(turn, op.getDeleteEmoji().getName(), false);
            case PUT_WORKSPACE ->
                () -> scopes.put(
                        op.getPutWorkspace().getId(), op.getPutWorkspace().getName(), "");
            case PUT_BRAND ->
                () -> scopes.put(
                        op.getPutBrand().getId(),
                        op.getPutBrand().getName(),
                        op.getPutBrand().getWorkspaceId());
            case DELETE_WORKSPACE -> () -> scopes.delete(op.getDeleteWorkspace().getId());
            case DELETE_BRAND -> () -> scopes.delete(op.getDeleteBrand().getId());
            case GRANT -> () -> scopes.grant(op.getGrant());
            case REVOKE -> () -> scopes.revoke(op.getRevoke());
            case PUBLISH -> () -> scopes.publish(op.getPublish().getEventsList());
            case APPEND -> () -> new HistoryRules(turn, turn.world).append(op.getAppend());
            case ERASE_OBJECT ->
                () -> new HistoryRules(turn, turn.world)
                        .eraseObject(op.getEraseObject().getObjectId());
            case PUT_RECORD -> () -> scopes.putRecord(op.getPutRecord(), turn.response.getRecord());
            case DELETE_RECORD -> () -> scopes.deleteRecord(op.getDeleteRecord().getId());
            case ADD_MEMBER -> () -> members.add(op.getAddMember());
            case UPDATE_MEMBER -> () -> members.update(op.getUpdateMember());
            case SET_MEMBER_ROLES -> () -> members.setRoles(op.getSetMemberRoles());
            case REMOVE_MEMBER ->
                () -> members.remove(
                        op.getRemoveMember().getId(), op.getRemoveMember().getBan());
            case UNBAN -> () -> members.unban(op.getUnban().getId());
            case ERASE_MEMBER -> () -> members.erase(op.getEraseMember().getId());
            case REVOKE_TOKENS ->
                () -> members.revokeTokens(op.getRevokeTokens().getMemberId(), revokedAtSecond, deletedAtSecond);
            case CREATE_ROLE -> () -> members.createRole(op.getCreateRole().getName());
            case UPDATE_ROLE ->
                () -> members.renameRole(
                        op.getUpdateRole().getId(), op.getUpdateRole().getName());
            case DELETE_ROLE -> () -> members.deleteRole(op.getDeleteRole().getId());
            case CREATE_CHANNEL -> () -> channels.create(op.getCreateChannel());
            case UPDATE_CHANNEL -> () -> channels.update(op.getUpdateChannel());
            case SET_CHANNEL_ACCESS -> () -> channels.setAccess(op.getSetChannelAccess());
            case ADD_CHANNEL_MEMBERS -> () -> channels.invite(op.getAddChannelMembers());
            case REMOVE_CHANNEL_MEMBERS -> () -> channels.uninvite(op.getRemoveChannelMembers());
            case DELETE_CHANNEL -> () -> channels.delete(op.getDeleteChannel().getId());
            case OPEN_DM -> () -> channels.openDm(op.getOpenDm().getMemberIdsList());
            case JOIN_CHANNEL -> () -> channels.join(op.getJoinChannel().getChannelId());
            case LEAVE_CHANNEL -> () -> channels.leave(op.getLeaveChannel().getChannelId());
            case SET_CHANNEL_MODE ->
                () -> channels.setMode(op.getSetChannelMode().getMode());
            case SEND_MESSAGE -> () -> messages.send(op.getSendMessage());
            case EDIT_MESSAGE ->
                () -> messages.edit(
                        op.getEditMessage().getId(), op.getEditMessage().getText());
            case DELETE_MESSAGE -> () -> messages.delete(op.getDeleteMessage().getId());
            case ADD_REACTION ->
                () -> messages.react(
                        op.getAddReaction().getMessageId(), op.getAddReaction().getEmoji(), true);
            case REMOVE_REACTION ->
                () -> messages.react(
                        op.getRemoveReaction().getMessageId(),
                        op.getRemoveReaction().getEmoji(),
                        false);
            case MARK_READ ->
                () -> messages.markRead(
                        op.getMarkRead().getChannelId(), op.getMarkRead().getSeq());
            case CREATE_WEBHOOK -> () -> webhooks.create(op.getCreateWebhook());
            case UPDATE_WEBHOOK -> () -> webhooks.update(op.getUpdateWebhook());
            case SEEK_WEBHOOK -> () -> webhooks.seek(op.getSeekWebhook());
            case ROTATE_WEBHOOK_SECRET ->
                () -> webhooks.rotate(op.getRotateWebhookSecret().getId());
            case TEST_WEBHOOK -> () -> webhooks.test(op.getTestWebhook().getId());
            case DELETE_WEBHOOK -> () -> webhooks.delete(op.getDeleteWebhook().getId());
            case REPORT_WEBHOOKS -> () -> webhooks.report(op.getReportWebhooks());
            case REQUEST_NOT_SET -> throw new IllegalArgumentException("No request");
        };
    }

    private void describe(Turn turn, String description) {
        turn.permit(turn.isAdmin());
        if (!description.equals(world.description)) {
            world.description = description;
            turn.tellEveryone("server.updated", Calls.TENANT);
        }
    }

    private void changeEmoji(Turn turn, String name, boolean add) {
        turn.permit(turn.isModerator());
        require(add ? world.emoji.add(name) : world.emoji.remove(name), add ? Code.ALREADY_EXISTS : Code.NOT_FOUND);
        turn.tellEveryone("emoji.changed", name);
    }
}
