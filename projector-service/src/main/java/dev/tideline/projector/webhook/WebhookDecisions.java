package dev.tideline.projector.webhook;

import com.google.protobuf.ByteString;
import dev.tideline.domain.event.EventId;
import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.failure.Code;
import dev.tideline.internal.SigningKey;
import dev.tideline.internal.StoredWebhook;
import dev.tideline.internal.StoredWebhookOrBuilder;
import dev.tideline.internal.WebhookProgress;
import dev.tideline.projector.access.ScopeAccess;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.step.Step;
import dev.tideline.storage.Key;
import dev.tideline.v1.CreateWebhookRequest;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.SeekWebhookRequest;
import dev.tideline.v1.UpdateWebhookRequest;
import dev.tideline.v1.Webhook;
import dev.tideline.v1.WebhookStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** What staff do with webhooks, and what a member's removal does to them. */
public final class WebhookDecisions {
    private static final long OVERLAP_MS = Duration.ofHours(24).toMillis();

    /** Each is a signature in every delivery. */
    private static final int MAX_KEYS = 10;

    private WebhookDecisions() {}

    public static OperationResponse.Builder create(Step step, CreateWebhookRequest request, ByteString secret) {
        step.viewer().requireStaff();
        TenantState state = step.state();
        ScopeAccess.checkFilters(step.viewer(), request.getWorkspaceId(), request.getBrandId());
        if (!request.getMemberId().isEmpty()) {
            var unused = Members.require(state, request.getMemberId());
        }
        Webhooks.quota(state).checkRoom(1);
        String id = step.newId('w');
        String cursor = request.getAfter().isEmpty()
                ? new EventId(step.template().getEpoch(), step.nextSeq()).toString()
                : request.getAfter();
        StoredWebhook webhook = Webhooks.save(
                step,
                OwnType.WEBHOOK_CREATED,
                StoredWebhook.newBuilder()
                        .setShown(Webhook.newBuilder()
                                .setId(id)
                                .setUrl(request.getUrl())
                                .addAllTypes(request.getTypesList())
                                .setBrandId(request.getBrandId())
                                .setWorkspaceId(request.getWorkspaceId())
                                .setMemberId(request.getMemberId())
                                .setMaxBatch(request.getMaxBatch())
                                .setStatus(WebhookStatus.WEBHOOK_STATUS_ACTIVE))
                        .putAllHeaders(request.getHeadersMap())
                        .addKeys(SigningKey.newBuilder().setSecret(secret)),
                List.of());
        Webhooks.changeProgress(step, id, progress -> progress.setCursor(cursor));
        step.apply(edit -> Webhooks.quota(state).add(edit, 1));
        return responseWithSecret(step, webhook);
    }

    public static OperationResponse.Builder update(Step step, UpdateWebhookRequest request) {
        StoredWebhook.Builder webhook = Webhooks.require(step.viewer(), request.getId()).toBuilder();
        Webhook.Builder shown = webhook.getShownBuilder();
        List<String> fields = new ArrayList<>();
        if (request.hasUrl()) {
            shown.setUrl(request.getUrl());
            fields.add("url");
        }
        if (request.hasMaxBatch()) {
            shown.setMaxBatch(request.getMaxBatch());
            fields.add("max_batch");
        }
        if (request.hasPaused()) {
            requireItsMember(webhook);
            shown.setStatus(
                            request.getPaused()
                                    ? WebhookStatus.WEBHOOK_STATUS_PAUSED
                                    : WebhookStatus.WEBHOOK_STATUS_ACTIVE)
                    .clearStatusReason();
            fields.add("status");
        }
        if (request.getSetTypes()) {
            shown.clearTypes().addAllTypes(request.getTypesList());
            fields.add("types");
        }
        if (request.getSetHeaders()) {
            webhook.clearHeaders().putAllHeaders(request.getHeadersMap());
            fields.add("headers");
        }
        return startAfresh(step, webhook, fields);
    }

    public static OperationResponse.Builder seek(Step step, SeekWebhookRequest request) {
        StoredWebhook.Builder webhook =
                Webhooks.require(step.viewer(), request.getId()).toBuilder().setSoughtSeq(step.nextSeq());
        Webhooks.changeProgress(step, request.getId(), progress -> progress.setCursor(request.getAfter()));
        return startAfresh(step, webhook, List.of("cursor"));
    }

    public static OperationResponse.Builder rotateSecret(Step step, String id, ByteString secret) {
        StoredWebhook before = Webhooks.require(step.viewer(), id);
        StoredWebhook.Builder webhook =
                before.toBuilder().clearKeys().addKeys(SigningKey.newBuilder().setSecret(secret));
        before.getKeysList().stream()
                .map(key -> key.getExpiresAtMs() == 0
                        ? key.toBuilder()
                                .setExpiresAtMs(step.clockMs() + OVERLAP_MS)
                                .build()
                        : key)
                .filter(key -> key.getExpiresAtMs() > step.clockMs())
                .limit(MAX_KEYS - 1)
                .forEach(webhook::addKeys);
        return responseWithSecret(step, Webhooks.save(step, OwnType.WEBHOOK_UPDATED, webhook, List.of("secret")));
    }

    /** It changes nothing that staff can read, so it has no event. */
    public static OperationResponse.Builder test(Step step, String id) {
        StoredWebhook webhook = Webhooks.require(step.viewer(), id);
        requireItsMember(webhook);
        step.apply(edit -> edit.put(
                Webhooks.rows(edit.state()).at(id),
                webhook.toBuilder().setTestsWanted(webhook.getTestsWanted() + 1).build()));
        return Step.response();
    }

    public static OperationResponse.Builder delete(Step step, String id) {
        step.emit(Webhooks.event(
                step,
                OwnType.WEBHOOK_DELETED,
                Webhooks.require(step.viewer(), id).getShown()));
        return Step.response();
    }

    public static void applyDeleted(Edit edit, Envelope event) {
        TenantState state = edit.state();
        String id = event.getWebhook().getId();
        edit.delete(Webhooks.rows(state).at(id));
        edit.delete(Webhooks.progress(state, id));
        edit.discard(Attempts.rows(state, id));
        Webhooks.quota(state).add(edit, -1);
    }

    /** For good, as whoever is given the id later is someone else. */
    public static void disableThoseOf(Step step, String memberId) {
        if (Webhooks.quota(step.state()).slot().orEmpty().getUsed() == 0) {
            return;
        }
        for (Map.Entry<Key, StoredWebhook> row : Webhooks.rows(step.state()).from(Key.ROOT)) {
            StoredWebhook webhook = row.getValue();
            if (webhook.getShown().getMemberId().equals(memberId) && !webhook.getMemberRemoved()) {
                Webhooks.disable(step, webhook.toBuilder().setMemberRemoved(true), "its member was removed");
            }
        }
    }

    private static OperationResponse.Builder startAfresh(
            Step step, StoredWebhook.Builder changed, List<String> fields) {
        Webhooks.changeProgress(step, changed.getShown().getId(), WebhookProgress.Builder::clearRetry);
        return response(
                step, Webhooks.save(step, OwnType.WEBHOOK_UPDATED, changed.setUpdatedSeq(step.nextSeq()), fields));
    }

    private static void requireItsMember(StoredWebhookOrBuilder webhook) {
        if (webhook.getMemberRemoved()) {
            throw Code.FAILED_PRECONDITION.because(
                    "the webhook's member was removed, so it is disabled for good: delete it, and create another");
        }
    }

    private static OperationResponse.Builder response(Step step, StoredWebhook webhook) {
        return Step.response().setWebhook(Webhooks.shown(step.state(), webhook));
    }

    private static OperationResponse.Builder responseWithSecret(Step step, StoredWebhook webhook) {
        return response(step, webhook)
                .setSecret("whsec_"
                        + Base64.getEncoder()
                                .encodeToString(webhook.getKeys(0).getSecret().toByteArray()));
    }
}
