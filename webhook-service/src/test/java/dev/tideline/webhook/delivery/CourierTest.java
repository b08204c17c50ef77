package dev.tideline.webhook.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.internal.WebhookProgress;
import dev.tideline.internal.WebhookReport;
import dev.tideline.transport.capacity.SharedBudget;
import dev.tideline.v1.WebhookAttempt;
import dev.tideline.v1.WebhookStatus;
import dev.tideline.webhook.receiver.Result;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each race between a delivery and a change, in virtual time. */
class CourierTest {
    private static final long MINUTE_MS = 60_000;
    private static final String EXPIRED = "[],\"cursor_expired\":true}";

    private final Stage stage = new Stage();

    @BeforeEach
    void start() {
        stage.roster.reload();
        stage.publish(3);
    }

    @Test
    void aBatchHoldsWhatWaitsAndARetryKeepsItsId() {
        stage.answer(500);
        stage.pass(2000);
        stage.answer(204);
        stage.answer(200);
        assertThat(stage.said()).containsExactly("[1, 2]", "[1, 2]", "[3]");
        assertThat(stage.requests.get(0).delivery().id())
                .isEqualTo(stage.requests.get(1).delivery().id())
                .isNotEqualTo(stage.last().delivery().id());
        assertThat(stage.memory.used()).isZero();
    }

    @Test
    void waitsDoubleToTenMinutesAndEndAfterFiveDays() {
        for (int failures = 0; stage.last().isUnderWay(); failures++) {
            long failedAtMs = stage.nowMs();
            long expectedMs = Math.min(10 * MINUTE_MS, 1000L << Math.min(failures, 20));
            stage.answer(503);
            stage.pass(expectedMs * 6 / 5);
            if (stage.last().isUnderWay()) {
                assertThat(stage.last().atMs() - failedAtMs).isBetween(expectedMs * 4 / 5, expectedMs * 6 / 5);
            }
        }
        assertThat(Duration.ofMillis(stage.nowMs()))
                .isBetween(Duration.ofDays(5), Duration.ofDays(5).plusHours(1));
        assertThat(lastReport().getDisablingReason()).contains("five days", "503");
        assertThat(lastReport().getProgress().getCursor()).isEqualTo("0");
    }

    @Test
    void oneFailureAfterALongOutageDoesNotDisable() {
        stage.answer(500);
        stage.pass(Duration.ofDays(6).toMillis());
        stage.answer(500);
        stage.pass(3000);
        assertThat(stage.requests).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"120, 120", "'Thu, 01 Jan 1970 00:03:00 GMT', 179", "99999999999999999999999, 3600", "-5, 0", "soon, 0"
    })
    void retryAfterIsKeptUpToAnHour(String header, long seconds) {
        stage.answer(429, header);
        stage.pass(61 * MINUTE_MS);
        assertThat(stage.last().atMs()).isBetween(seconds * 1000, seconds * 1000 + 1200);
    }

    @Test
    void anUpdateMakesAWaitingRetryDueAndARotationDoesNot() {
        stage.answer(429, "600");
        stage.change(webhook -> webhook.addKeysBuilder());
        assertThat(stage.requests).hasSize(1);
        stage.update(webhook -> webhook.setMaxBatch(3));
        assertThat(stage.said()).containsExactly("[1, 2]", "[1, 2, 3]");
    }

    @Test
    void aSeekWaitsForTheAnswerUnderWayAndWinsOverIt() {
        stage.answer(200);
        stage.seek("1");
        stage.pass(5000);
        stage.answer(200);
        assertThat(stage.said()).containsExactly("[1, 2]", "[3]", "[2, 3]");
    }

    @Test
    void anUpdateDuringADeliveryRepeatsNothing() {
        stage.update(webhook -> webhook.setMaxBatch(5));
        stage.answer(200);
        assertThat(stage.said()).containsExactly("[1, 2]", "[3]");
    }

    @Test
    void aNewUrlDoesNotWaitForTheOldOneToTimeOut() {
        stage.update(webhook -> webhook.setUrl("https://b.example"));
        stage.pass(900);
        assertThat(stage.said()).containsExactly("[1, 2]", "[1, 2]");
        assertThat(stage.last().delivery().url()).isEqualTo("https://b.example");
    }

    @Test
    void a410FromBeforeAnUpdateDoesNotDisable() {
        stage.update(webhook -> {});
        stage.answer(410);
        stage.answer(410);
        stage.pass(MINUTE_MS);
        assertThat(stage.requests).hasSize(2);
        assertThat(lastReport().getDisablingReason()).contains("410");
    }

    @Test
    void aChangeHoldsEvenIfItsNoticeNeverComes() {
        stage.webhook.setChangedSeq(9).getShownBuilder().setStatus(WebhookStatus.WEBHOOK_STATUS_PAUSED);
        stage.answer(200);
        stage.pass(MINUTE_MS);
        assertThat(stage.requests).hasSize(1);
    }

    @Test
    void aDeletionEndsTheRequestUnderWay() {
        stage.deleted = true;
        stage.change(webhook -> {});
        assertThat(stage.last().isUnderWay()).isFalse();
        assertThat(stage.memory.used()).isZero();
    }

    @Test
    void aTestGoesOutWhilePausedAndItsFailureChangesNothing() {
        stage.update(webhook -> webhook.setStatus(WebhookStatus.WEBHOOK_STATUS_PAUSED));
        stage.change(webhook -> webhook.setTestsWanted(2));
        stage.answer(200);
        stage.answer(410);
        stage.answer(500);
        stage.pass(MINUTE_MS);
        assertThat(stage.said()).containsExactly("[1, 2]", "[]", "[]");
        assertThat(stage.requests).map(request -> request.delivery().id()).doesNotHaveDuplicates();
        assertThat(lastReport().getDisablingReason()).isEmpty();
        assertThat(lastReport().getProgress())
                .isEqualTo(WebhookProgress.newBuilder()
                        .setCursor("2")
                        .setTestsDone(2)
                        .setAttemptsMade(3)
                        .build());
    }

    @Test
    void expiryIsToldOnceAndAgainOnlyIfLaterEventsAreLostToo() {
        stage.publish(6);
        stage.oldestKept = 5;
        stage.answer(200);
        stage.answer(200);
        stage.oldestKept = 7;
        stage.answer(500);
        stage.pass(2000);
        stage.publish(6);
        stage.oldestKept = 12;
        stage.answer(500);
        stage.pass(3000);
        stage.answer(200);
        assertThat(stage.said()).containsExactly("[1, 2]", EXPIRED, "[5, 6]", "[7, 8]", EXPIRED, "[12, 13]");
    }

    @Test
    void nothingGoesOutWhileAnotherInstanceMayHaveTakenOver() {
        stage.entitled = false;
        stage.answer(200);
        stage.pass(MINUTE_MS);
        assertThat(stage.requests).hasSize(1);
        assertThat(stage.reports).isEmpty();
        stage.entitled = true;
        stage.pass(1000);
        assertThat(stage.said()).containsExactly("[1, 2]", "[3]");
    }

    @Test
    void aTenantThatHasUsedUpItsShareOfMemoryWaitsForIt() {
        try (SharedBudget.Lease others = stage.memory.lease("acme")) {
            others.set(830 * 1024);
            stage.answer(200);
            int reads = stage.reads;
            stage.pass(MINUTE_MS);
            assertThat(stage.requests).hasSize(1);
            assertThat(stage.reads).isEqualTo(reads);
        }
        stage.pass(1000);
        assertThat(stage.requests).hasSize(2);
    }

    @Test
    void aReportThatFailsIsMadeAgainWithItsAttempts() {
        stage.takesReports = false;
        stage.answer(200);
        stage.pass(5000);
        stage.takesReports = true;
        stage.pass(2000);
        stage.answer(201);
        stage.roster.handOver().subscribe();
        stage.pass(1);
        assertThat(stage.reports)
                .map(entry -> entry.getProgress().getCursor()
                        + entry.getAttemptsList().stream()
                                .map(WebhookAttempt::getHttpStatus)
                                .toList())
                .containsExactly("2[200]", "3[201]");
    }

    @Test
    void aRetryLeavesRoomForWebhooksThatWork() {
        try (SharedBudget.Lease others = stage.memory.lease("acme")) {
            others.set(760 * 1024);
            stage.answer(200);
            stage.answer(500);
            stage.pass(MINUTE_MS);
            assertThat(stage.said()).containsExactly("[1, 2]", "[3]");
        }
    }

    @Test
    void aTenantWithNoRoomForLongPollsStillGetsItsDeliveries() {
        stage.takesLongPolls = false;
        stage.answer(200);
        stage.answer(200);
        stage.publish(1);
        stage.pass(1000);
        assertThat(stage.said()).containsExactly("[1, 2]", "[3]", "[4]");
    }

    @Test
    void aTestThatGetsNoAnswerStandsForThoseBehindIt() {
        stage.change(webhook -> webhook.setTestsWanted(1000));
        stage.answer(200);
        var unused = stage.last().answer().tryEmitValue(Result.ABANDONED);
        stage.pass(1);
        assertThat(stage.said()).containsExactly("[1, 2]", "[]", "[3]");
    }

    private WebhookReport.Entry lastReport() {
        return stage.reports.get(stage.reports.size() - 1);
    }
}
