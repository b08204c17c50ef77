package dev.tideline.domain.webhook;

import dev.tideline.internal.Caller;
import dev.tideline.internal.WebhookVersion;
import dev.tideline.v1.Actor;
import dev.tideline.v1.Webhook;

/** Who the platform acts as for a webhook. None of these has a token, so none can expire or be revoked. */
public final class WebhookCallers {
    /** No member's id has these brackets. */
    private static final String NO_MEMBER = "<webhook>";

    private WebhookCallers() {}

    /** The service itself, which loads a tenant's webhooks and reports on them. */
    public static Caller service(String tenant) {
        return Caller.newBuilder()
                .setTenant(tenant)
                .setSubject(NO_MEMBER)
                .setStaff(true)
                .setActor(Actor.newBuilder().setKind("system"))
                .setDoor("system")
                .setIssuedAtEpochSecond(Long.MAX_VALUE)
                .setExpiresAtMs(Long.MAX_VALUE)
                .build();
    }

    /** The reader of one webhook's feed, for as long as the webhook stays as it was at {@code changedSeq}. */
    public static Caller reader(String tenant, Webhook webhook, long changedSeq) {
        Caller.Builder reader = service(tenant).toBuilder()
                .setWebhook(WebhookVersion.newBuilder().setId(webhook.getId()).setChangedSeq(changedSeq));
        return (webhook.getMemberId().isEmpty()
                        ? reader
                        : reader.setStaff(false).setSubject(webhook.getMemberId()))
                .build();
    }
}
