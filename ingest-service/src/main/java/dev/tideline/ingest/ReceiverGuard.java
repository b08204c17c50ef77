package dev.tideline.ingest;

import dev.tideline.domain.webhook.AddressRule;
import dev.tideline.domain.webhook.ReceiverUrls;
import dev.tideline.internal.Operation;

/** Refuses a webhook's URL that is sure to lead where webhooks may not call. Others are refused for not being staff. */
record ReceiverGuard(AddressRule rule) implements WriteGuard {
    @Override
    public void check(Operation operation) {
        if (!operation.getCaller().getStaff()) {
            return;
        }
        if (operation.hasCreateWebhook()) {
            ReceiverUrls.check(operation.getCreateWebhook().getUrl(), rule);
        } else if (operation.getUpdateWebhook().hasUrl()) {
            ReceiverUrls.check(operation.getUpdateWebhook().getUrl(), rule);
        }
    }
}
