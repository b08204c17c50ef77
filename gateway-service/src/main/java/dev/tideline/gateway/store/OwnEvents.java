package dev.tideline.gateway.store;

import dev.tideline.domain.event.OwnType;
import dev.tideline.gateway.rows.Route;
import dev.tideline.v1.Change;
import dev.tideline.v1.ChannelChange;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Event;
import dev.tideline.v1.MemberChange;
import dev.tideline.v1.MessageChange;

/** What each of Tideline's own events is on a stream, and what it does to an open reader's view. */
final class OwnEvents {
    private OwnEvents() {}

    /** An empty change stands for the feed item, in an event that is not one of the stream's kinds. */
    static Event.Builder withKind(Event.Builder frame, OwnType type, Envelope envelope) {
        return switch (type) {
            case MESSAGE_CREATED ->
                frame.setMessageCreated(envelope.getMessage().getMessage());
            case MESSAGE_UPDATED ->
                frame.setMessageUpdated(envelope.getMessage().getMessage());
            case MESSAGE_DELETED ->
                frame.setMessageDeleted(envelope.getMessage().getMessage());
            case CHANNEL_CREATED ->
                frame.setChannelCreated(envelope.getChannel().getChannel());
            case CHANNEL_UPDATED ->
                frame.setChannelUpdated(envelope.getChannel().getChannel());
            case CHANNEL_DELETED ->
                frame.setChannelDeleted(envelope.getAudience().getChannelId());
            case MEMBER_JOINED -> frame.setMemberJoined(envelope.getMember().getMember());
            case MEMBER_UPDATED -> frame.setMemberUpdated(envelope.getMember().getMember());
            case MEMBER_LEFT ->
                frame.setMemberLeft(envelope.getMember().getMember().getId());
            case READ_STATE_UPDATED -> frame.setReadState(envelope.getReadState());
            case ROLE_UPDATED -> frame.setRoleUpdated(envelope.getRole());
            case ROLE_DELETED -> frame.setRoleDeleted(envelope.getRole().getId());
            case CHANNEL_MODE_CHANGED -> frame.setChannelModeChanged(envelope.getChannelMode());
            case SERVER_UPDATED -> frame.setServerUpdated(true);
            case EMOJI_CHANGED -> frame.setEmojiChanged(true);
            case TENANT_CREATED,
                    TENANT_DELETED,
                    WORKSPACE_CREATED,
                    WORKSPACE_UPDATED,
                    WORKSPACE_DELETED,
                    BRAND_CREATED,
                    BRAND_UPDATED,
                    BRAND_DELETED,
                    ACCESS_GRANTED,
                    ACCESS_REVOKED,
                    TOKENS_REVOKED,
                    MEMBER_UNBANNED,
                    MEMBER_ERASED,
                    OBJECT_ERASED,
                    WEBHOOK_CREATED,
                    WEBHOOK_UPDATED,
                    WEBHOOK_DELETED -> frame.setChange(Change.getDefaultInstance());
        };
    }

    /** Undoes {@link #withKind} for the kinds that hold what people wrote. */
    static Envelope.Builder withContent(Envelope.Builder envelope, Event frame) {
        return switch (frame.getKindCase()) {
            case MESSAGE_CREATED ->
                envelope.setMessage(MessageChange.newBuilder().setMessage(frame.getMessageCreated()));
            case MESSAGE_UPDATED ->
                envelope.setMessage(MessageChange.newBuilder().setMessage(frame.getMessageUpdated()));
            case MESSAGE_DELETED ->
                envelope.setMessage(MessageChange.newBuilder().setMessage(frame.getMessageDeleted()));
            case CHANNEL_CREATED ->
                envelope.setChannel(ChannelChange.newBuilder().setChannel(frame.getChannelCreated()));
            case CHANNEL_UPDATED ->
                envelope.setChannel(ChannelChange.newBuilder().setChannel(frame.getChannelUpdated()));
            case MEMBER_JOINED -> envelope.setMember(MemberChange.newBuilder().setMember(frame.getMemberJoined()));
            case MEMBER_UPDATED -> envelope.setMember(MemberChange.newBuilder().setMember(frame.getMemberUpdated()));
            case ROLE_UPDATED -> envelope.setRole(frame.getRoleUpdated());
            case CHANNEL_DELETED,
                    MEMBER_LEFT,
                    READ_STATE,
                    TYPING,
                    PRESENCE,
                    HEARTBEAT,
                    RESYNC,
                    ROLE_DELETED,
                    CHANNEL_MODE_CHANGED,
                    SERVER_UPDATED,
                    EMOJI_CHANGED,
                    CHANGE,
                    KIND_NOT_SET -> envelope;
        };
    }

    /** It has no default, so a new type must say whether it changes an open reader's access. */
    static Route.Builder withEffect(Route.Builder route, OwnType type, Envelope envelope) {
        return switch (type) {
            case ACCESS_GRANTED -> route.setGranted(envelope.getGrant());
            case ACCESS_REVOKED -> route.setRevoked(envelope.getGrant());
            case TOKENS_REVOKED -> route.setRevocation(envelope.getRevocation());
            case MEMBER_JOINED ->
                route.setMemberJoined(envelope.getMember().getMember().getId());
            case MEMBER_LEFT ->
                route.setMemberLeft(envelope.getMember().getMember().getId());
            case CHANNEL_CREATED -> route.setChannelGained(true);
            case CHANNEL_DELETED -> route.setChannelLost(true);
            // A grant outlives its scope. Roles and the mode act through the channel events that follow them.
            case TENANT_CREATED,
                    TENANT_DELETED,
                    SERVER_UPDATED,
                    EMOJI_CHANGED,
                    WORKSPACE_CREATED,
                    WORKSPACE_UPDATED,
                    WORKSPACE_DELETED,
                    BRAND_CREATED,
                    BRAND_UPDATED,
                    BRAND_DELETED,
                    MEMBER_UPDATED,
                    MEMBER_UNBANNED,
                    MEMBER_ERASED,
                    ROLE_UPDATED,
                    ROLE_DELETED,
                    CHANNEL_UPDATED,
                    CHANNEL_MODE_CHANGED,
                    MESSAGE_CREATED,
                    MESSAGE_UPDATED,
                    MESSAGE_DELETED,
                    READ_STATE_UPDATED,
                    OBJECT_ERASED,
                    WEBHOOK_CREATED,
                    WEBHOOK_UPDATED,
                    WEBHOOK_DELETED -> route;
        };
    }
}
