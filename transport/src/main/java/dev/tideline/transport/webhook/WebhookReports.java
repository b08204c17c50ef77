package dev.tideline.transport.webhook;

import dev.tideline.internal.WebhookReport;
import reactor.core.publisher.Mono;

/** Ingest, as the webhook service sees it. */
public interface WebhookReports {
    String PATH = "/internal/webhooks/report";

    /** Completes once the report is durable. */
    Mono<Void> report(WebhookReport report);
}
