package dev.tideline.projector.engine;

import dev.tideline.internal.Operation;
import dev.tideline.internal.OperationBatch;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.v1.Envelope;
import java.util.Map;
import java.util.TreeMap;

/** Which tenants' webhooks the webhook service must load again after a batch. */
public final class WebhookNotices {
    private WebhookNotices() {}

    /** Each such tenant, and whether it still exists. */
    public static Map<String, Boolean> after(OperationBatch batch, Engine.Outcome outcome) {
        Map<String, Boolean> tenants = new TreeMap<>();
        for (int index = 0; index < outcome.replies().size(); index++) {
            Operation operation = batch.getOperations(index);
            if (operation.hasTestWebhook() && outcome.replies().get(index).hasResponse()) {
                tenants.put(operation.getCaller().getTenant(), true);
            }
        }
        for (SavedEvent event : outcome.events()) {
            Envelope origin = event.origin();
            if (origin.hasWebhook() || origin.getErasure().getWholeTenant()) {
                tenants.put(origin.getTenant(), origin.hasWebhook());
            }
        }
        return tenants;
    }
}
