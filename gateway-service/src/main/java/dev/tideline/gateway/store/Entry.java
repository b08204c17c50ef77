package dev.tideline.gateway.store;

import dev.tideline.gateway.rows.Route;
import dev.tideline.runtime.event.EventId;
import dev.tideline.runtime.event.OwnType;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Change;
import dev.tideline.v1.ChangeData;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Event;
import org.jspecify.annotations.Nullable;

/** An event as the gateway serves it: its route, its stream frame and its feed item. */
public record Entry(Route route, Event event, Change item) {
    /** {@code previous} lends its route to an event that has the same one. */
    public static Entry of(Envelope envelope, @Nullable Entry previous) {
        Audience audience = envelope.getAudience();
        Change item = Change.newBuilder()
                .setId(new EventId(envelope.getEpoch(), envelope.getSeq()).toString())
                .setObject("event")
                .setType(envelope.getType())
                .setSchemaVersion(envelope.getSchemaVersion())
                .setOperation(envelope.getOperation())
                .setPlane(envelope.getPlane())
                .setOccurredAt(envelope.getOccurredAt())
                .setActor(envelope.getActor())
                .setDoor(envelope.getDoor())
                .setScope(scopeOf(audience))
                .setBrandId(audience.getBrandId())
                .setWorkspaceId(audience.getWorkspaceId())
                .setData(ChangeData.newBuilder()
                        .addAllObjectIds(envelope.getObjectIdsList())
                        .addAllChangedFields(envelope.getChangedFieldsList()))
                .setRequestId(envelope.getRequestId())
                .build();
        OwnType type = OwnType.of(envelope.getType());
        Event.Builder frame = Event.newBuilder().setSeq(envelope.getSeq()).setAtMs(envelope.getAtMs());
        Event event = (type == null ? frame.setChange(item) : withKind(frame, type, envelope, item)).build();
        Route.Builder route = Route.newBuilder()
                .setAudience(audience)
                .setType(envelope.getType())
                .setBusiness(event.hasChange());
        Route built = (type == null ? route : withEffect(route, type, envelope)).build();
        return new Entry(previous != null && previous.route.equals(built) ? previous.route : built, event, item);
    }

    public long seq() {
        return event.getSeq();
    }

    /** Without the message text or member name that an erasure takes. */
    public Entry stripped() {
        Event.Builder bare = event.toBuilder();
        switch (event.getKindCase()) {
            case MESSAGE_CREATED -> bare.getMessageCreatedBuilder().clearText();
            case MESSAGE_UPDATED -> bare.getMessageUpdatedBuilder().clearText();
            case MEMBER_JOINED -> bare.getMemberJoinedBuilder().clearDisplayName();
            case MEMBER_UPDATED -> bare.getMemberUpdatedBuilder().clearDisplayName();
            default -> {}
        }
        return new Entry(route, bare.build(), item);
    }

    /** With its id in the tenant's present epoch, so that it works as a cursor. */
    public Entry inEpoch(String epoch) {
        if (item.getId().startsWith(epoch)) {
            return this;
        }
        Change renamed =
                item.toBuilder().setId(new EventId(epoch, seq()).toString()).build();
        return new Entry(
                route, event.hasChange() ? event.toBuilder().setChange(renamed).build() : event, renamed);
    }

    private static String scopeOf(Audience audience) {
        return switch (audience.getKind()) {
            case KIND_BRAND -> "brand";
            case KIND_WORKSPACE -> "workspace";
            default -> audience.getMemberId().isEmpty() ? "platform" : "self";
        };
    }

    private static Event.Builder withKind(Event.Builder frame, OwnType type, Envelope envelope, Change item) {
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
                    MEMBER_ERASED -> frame.setChange(item);
        };
    }

    private static Route.Builder withEffect(Route.Builder route, OwnType type, Envelope envelope) {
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
