package dev.tideline.projector.engine;

import dev.tideline.domain.event.OwnType;
import dev.tideline.projector.cascade.Cascades;
import dev.tideline.projector.history.HistoryErasures;
import dev.tideline.projector.message.Messages;
import dev.tideline.projector.record.Records;
import dev.tideline.projector.state.Channels;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.Revocations;
import dev.tideline.projector.state.Roles;
import dev.tideline.projector.state.Scopes;
import dev.tideline.projector.state.Tenants;
import dev.tideline.projector.tenant.CustomEmoji;
import dev.tideline.projector.unread.Unread;
import dev.tideline.v1.Envelope;
import java.util.function.BiConsumer;

/** Sends each event to its applier. Nothing else changes what a tenant's state means. */
final class Appliers {
    private Appliers() {}

    static void apply(Edit edit, Envelope event) {
        OwnType type = OwnType.of(event.getType());
        if (type != null) {
            applierOf(type).accept(edit, event);
        } else if (event.hasRecord() && event.hasErasure()) {
            Cascades.recordDeleted(edit, event);
        } else if (event.hasRecord()) {
            Records.apply(edit, event);
        }
        if (event.hasErasure()) {
            HistoryErasures.take(edit, event);
        }
    }

    private static BiConsumer<Edit, Envelope> applierOf(OwnType type) {
        return switch (type) {
            case TENANT_CREATED, SERVER_UPDATED -> Tenants::applyServerInfo;
            case TENANT_DELETED -> (edit, event) -> Tenants.applyDeletion(edit);
            case EMOJI_CHANGED -> CustomEmoji::apply;
            case WORKSPACE_CREATED, WORKSPACE_UPDATED, BRAND_CREATED, BRAND_UPDATED ->
                (edit, event) -> Scopes.applyScope(edit, event, false);
            case WORKSPACE_DELETED, BRAND_DELETED -> Cascades::scopeDeleted;
            case ACCESS_GRANTED -> (edit, event) -> Scopes.applyGrant(edit, event, true);
            case ACCESS_REVOKED -> (edit, event) -> Scopes.applyGrant(edit, event, false);
            case TOKENS_REVOKED -> Revocations::apply;
            case MEMBER_JOINED -> Members::applyJoined;
            case MEMBER_UPDATED -> Members::applyUpdated;
            case MEMBER_LEFT -> Cascades::memberLeft;
            case MEMBER_UNBANNED -> Members::applyUnbanned;
            case MEMBER_ERASED -> Cascades::memberErased;
            case ROLE_UPDATED -> Roles::applyUpdated;
            case ROLE_DELETED -> Roles::applyDeleted;
            case CHANNEL_CREATED, CHANNEL_UPDATED, CHANNEL_DELETED -> Channels::applyChange;
            case CHANNEL_MODE_CHANGED -> Channels::applyMode;
            case MESSAGE_CREATED -> Messages::applyCreated;
            case MESSAGE_UPDATED -> Messages::applyUpdated;
            case MESSAGE_DELETED -> Cascades::messageDeleted;
            // Its erasure order is all that it does.
            case OBJECT_ERASED -> (edit, event) -> {};
            case READ_STATE_UPDATED -> Unread::applyReadState;
            // Their rows hold more than an event may, so their decisions write them.
            case WEBHOOK_CREATED, WEBHOOK_UPDATED -> (edit, event) -> {};
            case WEBHOOK_DELETED -> Cascades::webhookDeleted;
        };
    }
}
