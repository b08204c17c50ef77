package dev.tideline.webhook.delivery;

import dev.tideline.transport.capacity.SharedBudget;
import dev.tideline.transport.capacity.Turns;
import dev.tideline.transport.webhook.WebhookFeeds;
import dev.tideline.transport.webhook.WebhookReports;
import dev.tideline.webhook.receiver.Receivers;
import java.time.Clock;
import java.util.function.BooleanSupplier;

/**
 * What the webhooks of one instance share.
 *
 * @param memory for the deliveries under way
 * @param backlogs for reads that answer at once, so that after a start their pages are not all in memory together
 * @param entitled false while another instance may have taken over
 */
public record Surroundings(
        WebhookFeeds feeds,
        WebhookReports reports,
        Receivers receivers,
        SharedBudget memory,
        Turns backlogs,
        BooleanSupplier entitled,
        Clock clock,
        DeliveryMeters meters) {}
