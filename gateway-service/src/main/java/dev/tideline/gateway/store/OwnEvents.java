package dev.tideline.gateway.store;

import dev.tideline.gateway.rows.Route;
import dev.tideline.runtime.event.OwnType;
import dev.tideline.v1.Change;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Event;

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
                    MEMBER_ERASED -> frame.setChange(Change.getDefaultInstance());
        };
    }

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
            default -> route;
        };
    }
}
