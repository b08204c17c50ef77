package dev.tideline.projector.webhook;

import static dev.tideline.projector.fixture.Calls.STAFF;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tideline.domain.webhook.WebhookCallers;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Query;
import dev.tideline.internal.SigningKey;
import dev.tideline.internal.StoredWebhook;
import dev.tideline.internal.View;
import dev.tideline.internal.WebhookReport;
import dev.tideline.internal.WebhookRoster;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.v1.ListWebhookAttemptsResponse;
import dev.tideline.v1.ListWebhooksResponse;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.Webhook;
import dev.tideline.v1.WebhookAttempt;
import dev.tideline.v1.WebhookStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** What the model test does not follow: secrets, attempts, and the webhook service's own calls. */
class WebhooksTest {
    private static final String URL = "https://a.example/token-in-the-path";
    private static final String HEADER = "token-in-a-header";

    private final MemoryProjector projector = MemoryProjector.withMembers("al");
    private final Operation creation = Calls.keyed(
            "k",
            withSecret(
                    0,
                    Calls.operation(
                            STAFF,
                            "CreateWebhook",
                            "url: %s member_id: 'al' headers {key: 'a' value: %s}",
                            URL,
                            HEADER)));
    private final OperationResponse created = projector.call(creation);
    private final String id = created.getWebhook().getId();

    @Test
    void aRepeatGivesTheFirstSecretUntilTheWebhookIsDeleted() {
        assertThat(created.getSecret())
                .isEqualTo(
                        "whsec_" + Base64.getEncoder().encodeToString(secret(0).toByteArray()));
        assertThat(projector.call(withSecret(1, creation))).isEqualTo(created);

        projector.staff("DeleteWebhook", "id: %s", id);
        OperationResponse repeat = projector.call(withSecret(2, creation));
        assertThat(repeat.getWebhook().getId()).isEqualTo(id);
        assertThat(repeat.getSecret() + repeat.getWebhook().getUrl()).isEmpty();
    }

    @Test
    void noEventHoldsASecretAndNoRowDoesOnceItIsDeleted() {
        List<String> secrets = new ArrayList<>(List.of(
                URL,
                HEADER,
                created.getSecret(),
                secret(0).toStringUtf8(),
                secret(1).toStringUtf8()));
        Engine.Outcome rotation = projector.run(
                List.of(Calls.keyed("r", withSecret(1, Calls.operation(STAFF, "RotateWebhookSecret", "id: %s", id)))));
        secrets.add(rotation.replies().get(0).getResponse().getSecret());
        assertThat(new String(rotation.events().get(0).encoded(), ISO_8859_1))
                .contains(id)
                .doesNotContain(secrets);
        assertThat(stored()).contains(secrets);

        projector.staff("DeleteWebhook", "id: %s", id);
        projector.sweepAll();
        assertThat(stored()).doesNotContain(secrets);
    }

    @Test
    void eachOldSecretSignsForADayAndTenDoAtMost() {
        long dayMs = Duration.ofDays(1).toMillis();
        rotate(1);
        projector.nowMs += dayMs - 1;
        rotate(2);
        assertThat(webhook().getKeysList())
                .map(SigningKey::getExpiresAtMs)
                .containsExactly(0L, projector.nowMs + dayMs, projector.nowMs + 1);

        projector.nowMs += 1;
        rotate(3);
        assertThat(webhook().getKeysList()).map(SigningKey::getSecret).containsExactly(secret(3), secret(2), secret(1));

        IntStream.range(4, 20).forEach(this::rotate);
        assertThat(webhook().getKeysList())
                .hasSize(10)
                .first()
                .extracting(SigningKey::getSecret)
                .isEqualTo(secret(19));
    }

    @Property(tries = 20, seed = "1")
    void theNewestHundredAttemptsAreKeptOnceEachHoweverReportsOverlap(@ForAll Random random) {
        String own =
                projector.staff("CreateWebhook", "url: %s", URL).getWebhook().getId();
        NavigableSet<Long> reported = new TreeSet<>();
        long made = 0;
        for (int round = 0; round < 30; round++) {
            int fresh = random.nextInt(random.nextInt(5) == 0 ? 300 : 15);
            made += fresh;
            WebhookReport.Builder report = WebhookReport.newBuilder();
            WebhookReport.Entry.Builder entry = report.addEntriesBuilder().setId(own);
            entry.getProgressBuilder().setAttemptsMade(made);
            for (long number = Math.max(0, made - Math.min(100, fresh + random.nextInt(20))); number < made; number++) {
                entry.addAttemptsBuilder().setAtMs(number);
                reported.add(number);
            }
            projector.call(Calls.operation(STAFF, report.build()));
            assertThat(projector
                            .read(
                                    ListWebhookAttemptsResponse.parser(),
                                    Calls.query(STAFF, "ListWebhookAttempts", "id: %s", own))
                            .getAttemptsList())
                    .map(WebhookAttempt::getAtMs)
                    .isEqualTo(reported.descendingSet().stream().limit(100).toList());
        }
    }

    @Test
    void aFailureShowsUntilAnUpdateAndALateReportDoesNotBringItBack() {
        String failure = "entries {id: %s progress {retry {failures: 1 due_at_ms: 7 error: 'no'}}}";
        projector.staff("ReportWebhooks", failure, id);
        assertThat(listed())
                .extracting(Webhook::getStatus, Webhook::getStatusReason, Webhook::getNextAttemptAtMs)
                .containsExactly(WebhookStatus.WEBHOOK_STATUS_RETRYING, "no", 7L);

        projector.staff("UpdateWebhook", "id: %s", id);
        projector.staff("ReportWebhooks", failure, id);
        assertThat(listed().getStatus()).isEqualTo(WebhookStatus.WEBHOOK_STATUS_ACTIVE);
    }

    @Test
    void itReadsPastRevokedTokensButNotAsWhoeverGetsItsMembersId() {
        Query view =
                Calls.query(WebhookCallers.reader(Calls.TENANT, created.getWebhook(), created.getSeq()), "View", "");
        projector.staff("RevokeTokens", "member_id: 'al'");
        assertThat(projector.read(View.parser(), view).getMemberNumber()).isPositive();

        projector.staff("RemoveMember", "id: 'al'");
        projector.staff("AddMember", "id: 'al'");
        assertThatThrownBy(() -> projector.read(View.parser(), view)).hasMessage("the webhook has changed");
    }

    private void rotate(int number) {
        projector.call(withSecret(number, Calls.operation(STAFF, "RotateWebhookSecret", "id: %s", id)));
    }

    private Webhook listed() {
        return projector
                .read(ListWebhooksResponse.parser(), Calls.query(STAFF, "ListWebhooks", ""))
                .getWebhooks(0);
    }

    private StoredWebhook webhook() {
        return projector
                .read(WebhookRoster.parser(), Calls.query(STAFF, "WebhookRoster", "true"))
                .getEntries(0)
                .getWebhook();
    }

    private String stored() {
        return projector.store.rows().values().stream()
                .map(row -> row.toString(ISO_8859_1))
                .collect(Collectors.joining());
    }

    private static Operation withSecret(int number, Operation operation) {
        return operation.toBuilder().setSecret(secret(number)).build();
    }

    private static ByteString secret(int number) {
        return ByteString.copyFromUtf8("secret-%025d".formatted(number));
    }
}
