package dev.tideline.model;

import static dev.tideline.projector.fixture.Calls.STAFF;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.event.Epochs;
import dev.tideline.domain.event.EventId;
import dev.tideline.internal.Operation;
import dev.tideline.internal.WebhookReport;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.v1.WebhookAttempt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The rows of {@link WorstCases} about webhooks. Most stay, so that their member's removal meets them. */
record WorstWebhooks(MeteredPlatform platform, String member) {
    private static final int MOST = 100;
    private static final String URL =
            "https://a.example/" + Character.toString(0x1F30A).repeat(2000);
    private static final String CURSOR = new EventId("0".repeat(Epochs.LENGTH), 1).toString();

    Map<String, Runnable> rows() {
        List<String> ids = new ArrayList<>();
        Operation create = Calls.operation(
                STAFF,
                "CreateWebhook",
                "url: %s member_id: %s types: %s headers {key: 'a' value: %s}",
                URL,
                member,
                IntStream.range(0, 50)
                        .mapToObj(type -> "t" + type + ".b".repeat(60))
                        .toList(),
                "x".repeat(8191));
        Map<String, Runnable> rows = new LinkedHashMap<>();
        rows.put("CreateWebhook", () -> {
            platform.runAll(
                    MOST,
                    number -> Calls.keyed("hook" + number, create),
                    made -> ids.add(made.getWebhook().getId()));
            assertThatThrownBy(() -> platform.runAll(1, number -> create)).hasMessageContaining("100 webhooks");
        });
        rows.put("a report on webhooks", () -> platform.runAll(1, number -> Calls.operation(STAFF, fullReport(ids))));
        rows.put("UpdateWebhook", () -> onEach(ids, 1, "UpdateWebhook", "max_batch: 200"));
        rows.put("SeekWebhook", () -> onEach(ids, 1, "SeekWebhook", "after: '" + CURSOR + "'"));
        rows.put("RotateWebhookSecret", () -> onEach(ids, 12, "RotateWebhookSecret", ""));
        rows.put("TestWebhook", () -> onEach(ids, 12, "TestWebhook", ""));
        rows.put(
                "ListWebhooks",
                () -> assertThat(platform.read(Calls.query(STAFF, "ListWebhooks", ""))
                                .size())
                        .isGreaterThan(1024 * 1024));
        rows.put(
                "ListWebhookAttempts",
                () -> assertThat(platform.read(Calls.query(STAFF, "ListWebhookAttempts", "id: %s", ids.get(0)))
                                .size())
                        .isGreaterThan(10_000));
        rows.put("DeleteWebhook", () -> onEach(ids.subList(0, 5), 1, "DeleteWebhook", ""));
        return rows;
    }

    private void onEach(List<String> ids, int times, String method, String fields) {
        platform.runAll(
                times * ids.size(),
                number -> Calls.keyed(
                        method + number,
                        Calls.operation(STAFF, method, "id: %s " + fields, ids.get(number % ids.size()))));
    }

    private static WebhookReport fullReport(List<String> ids) {
        WebhookAttempt attempt = WebhookAttempt.newBuilder()
                .setFirstId(CURSOR)
                .setLastId(CURSOR)
                .setError("x".repeat(100))
                .build();
        WebhookReport.Builder report = WebhookReport.newBuilder();
        ids.forEach(id -> report.addEntriesBuilder()
                .setId(id)
                .addAllAttempts(Collections.nCopies(100, attempt))
                .getProgressBuilder()
                .setAttemptsMade(100));
        return report.build();
    }
}
