package dev.tideline.projector.cascade;

import dev.tideline.projector.message.Messages;
import dev.tideline.projector.record.Records;
import dev.tideline.projector.repeat.KeptResponses;
import dev.tideline.projector.state.Channels;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.Quota;
import dev.tideline.projector.state.Scopes;
import dev.tideline.projector.webhook.WebhookDecisions;
import dev.tideline.v1.Envelope;

/** Applies each deleting event to its own subject, and then to what the others keep about it. */
public final class Cascades {
    private Cascades() {}

    public static void scopeDeleted(Edit edit, Envelope event) {
        Scopes.applyScope(edit, event, true);
        Records.abandon(edit, event.getAudience());
        edit.abandon(
                KeptResponses.aboutRecordsIn(edit.state(), event.getAudience()).key());
    }

    public static void recordDeleted(Edit edit, Envelope event) {
        Records.apply(edit, event);
        KeptResponses.erase(edit, KeptResponses.aboutRecord(edit.state(), event.getRecord()), event.getSeq());
    }

    public static void messageDeleted(Edit edit, Envelope event) {
        Messages.applyDeleted(edit, event);
        KeptResponses.erase(
                edit,
                KeptResponses.aboutMessage(edit.state(), event.getMessage().getMessage()),
                event.getSeq());
    }

    public static void webhookDeleted(Edit edit, Envelope event) {
        WebhookDecisions.applyDeleted(edit, event);
        KeptResponses.erase(edit, KeptResponses.aboutWebhook(edit.state(), event.getWebhook()), event.getSeq());
    }

    public static void memberLeft(Edit edit, Envelope event) {
        int number = event.getMember().getNumber();
        Members.applyLeft(edit, event);
        edit.abandon(Scopes.grants(edit.state(), number).key());
        edit.abandon(Channels.memberships(edit.state(), number).key());
        Quota.dropMember(edit, number);
    }

    public static void memberErased(Edit edit, Envelope event) {
        String id = event.getObjectIds(0);
        Members.applyErased(edit, event);
        KeptResponses.erase(edit, KeptResponses.aboutMember(edit.state(), id), event.getSeq());
        edit.discardBefore(Messages.authoredBy(edit.state(), id), event.getSeq());
    }
}
