package dev.tideline.model;

import static dev.tideline.model.Turn.found;
import static dev.tideline.model.Turn.require;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.tideline.domain.event.EventId;
import dev.tideline.domain.failure.Code;
import dev.tideline.internal.WebhookReport;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.v1.CreateWebhookRequest;
import dev.tideline.v1.ListWebhooksResponse;
import dev.tideline.v1.SeekWebhookRequest;
import dev.tideline.v1.UpdateWebhookRequest;
import dev.tideline.v1.Webhook;
import dev.tideline.v1.WebhookStatus;

/** The model's webhooks. */
record WebhookRules(Turn turn, World world) {
    static final class Hook {
        final Webhook.Builder shown = Webhook.newBuilder();
        long updatedSeq;
        long soughtSeq;
        boolean memberRemoved;
    }

    void create(CreateWebhookRequest request) {
        turn.permit(turn.caller.getStaff());
        String scope = request.getWorkspaceId() + request.getBrandId();
        require(scope.isEmpty() || world.areas.containsKey(scope), Code.NOT_FOUND);
        require(request.getMemberId().isEmpty() || world.members.containsKey(request.getMemberId()), Code.NOT_FOUND);
        Hook hook = new Hook();
        Webhook made = turn.response.getWebhook();
        long seq = turn.tellScope("tideline.webhook.created", made.getId(), "");
        assertThat(EventId.parse("cursor", made.getCursor()).seq()).isEqualTo(seq);
        hook.shown
                .setId(made.getId())
                .setUrl(request.getUrl())
                .setWorkspaceId(request.getWorkspaceId())
                .setBrandId(request.getBrandId())
                .setMemberId(request.getMemberId())
                .setMaxBatch(100)
                .setStatus(WebhookStatus.WEBHOOK_STATUS_ACTIVE)
                .setCursor(made.getCursor());
        assertThat(world.webhooks.put(made.getId(), hook)).isNull();
        assertThat(made).isEqualTo(hook.shown.build());
    }

    void update(UpdateWebhookRequest request) {
        Hook hook = hook(request.getId());
        if (request.hasPaused()) {
            require(!hook.memberRemoved, Code.FAILED_PRECONDITION);
            hook.shown
                    .setStatus(
                            request.getPaused()
                                    ? WebhookStatus.WEBHOOK_STATUS_PAUSED
                                    : WebhookStatus.WEBHOOK_STATUS_ACTIVE)
                    .clearStatusReason();
        }
        if (request.hasUrl()) {
            hook.shown.setUrl(request.getUrl());
        }
        hook.updatedSeq = updated(hook);
    }

    void seek(SeekWebhookRequest request) {
        Hook hook = hook(request.getId());
        hook.shown.setCursor(request.getAfter());
        hook.updatedSeq = updated(hook);
        hook.soughtSeq = hook.updatedSeq;
    }

    void rotate(String id) {
        updated(hook(id));
    }

    void test(String id) {
        require(!hook(id).memberRemoved, Code.FAILED_PRECONDITION);
    }

    void delete(String id) {
        world.webhooks.values().remove(hook(id));
        turn.tellScope("tideline.webhook.deleted", id, "");
    }

    void report(WebhookReport report) {
        turn.permit(turn.caller.getStaff());
        for (WebhookReport.Entry entry : report.getEntriesList()) {
            Hook hook = world.webhooks.get(entry.getId());
            if (hook != null && entry.getSoughtSeq() == hook.soughtSeq) {
                hook.shown.setCursor(entry.getProgress().getCursor());
            }
            if (hook != null
                    && entry.getUpdatedSeq() == hook.updatedSeq
                    && !entry.getDisablingReason().isEmpty()
                    && hook.shown.getStatus() == WebhookStatus.WEBHOOK_STATUS_ACTIVE) {
                disable(hook, entry.getDisablingReason());
            }
        }
    }

    void memberRemoved(String id) {
        for (Hook hook : world.webhooks.values()) {
            if (hook.shown.getMemberId().equals(id) && !hook.memberRemoved) {
                hook.memberRemoved = true;
                disable(hook, "its member was removed");
            }
        }
    }

    static void checkList(MemoryProjector projector, World world) {
        assertThat(projector
                        .read(ListWebhooksResponse.parser(), Calls.query(Calls.STAFF, "ListWebhooks", ""))
                        .getWebhooksList())
                .containsExactlyInAnyOrderElementsOf(world.webhooks.values().stream()
                        .map(hook -> hook.shown.build())
                        .toList());
    }

    private void disable(Hook hook, String reason) {
        hook.shown.setStatus(WebhookStatus.WEBHOOK_STATUS_DISABLED).setStatusReason(reason);
        updated(hook);
    }

    @CanIgnoreReturnValue
    private long updated(Hook hook) {
        return turn.tellScope("tideline.webhook.updated", hook.shown.getId(), "");
    }

    private Hook hook(String id) {
        turn.permit(turn.caller.getStaff());
        return found(world.webhooks.get(id));
    }
}
