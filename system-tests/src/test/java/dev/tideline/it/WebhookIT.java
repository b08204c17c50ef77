package dev.tideline.it;

import static dev.tideline.it.TestTenant.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.tideline.client.FeedFilter;
import dev.tideline.client.FeedItem;
import dev.tideline.client.Query;
import dev.tideline.client.RetryPolicy;
import dev.tideline.domain.event.Epochs;
import dev.tideline.domain.event.EventId;
import dev.tideline.kafka.Topics;
import dev.tideline.v1.CreateWebhookRequest;
import dev.tideline.v1.DeleteTenantRequest;
import dev.tideline.v1.DeleteWebhookRequest;
import dev.tideline.v1.ListWebhookAttemptsRequest;
import dev.tideline.v1.ListWebhooksRequest;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.PublishRequest;
import dev.tideline.v1.RotateWebhookSecretRequest;
import dev.tideline.v1.TestWebhookRequest;
import dev.tideline.v1.UpdateWebhookRequest;
import dev.tideline.v1.Webhook;
import dev.tideline.v1.WebhookAttempt;
import dev.tideline.v1.WebhookStatus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Webhooks from end to end. Every URL leads to a receiver that the test has started on loopback. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WebhookIT {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration ERASE_WITHIN = Duration.ofSeconds(12);

    private final Map<String, KeyStore> identities = new HashMap<>();
    private TestServer server;
    private TestTenant tenant;
    private TestReceiver receiver;

    @BeforeAll
    void start(@TempDir Path scratch) throws IOException, GeneralSecurityException {
        identities.put("good", TestReceiver.identity(scratch.resolve("good"), "127.0.0.1"));
        identities.put("of another host", TestReceiver.identity(scratch.resolve("other"), "127.0.0.2"));
        StringBuilder trusted = new StringBuilder();
        for (KeyStore identity : identities.values()) {
            trusted.append("-----BEGIN CERTIFICATE-----\n")
                    .append(Base64.getMimeEncoder()
                            .encodeToString(identity.getCertificate("receiver").getEncoded()))
                    .append("\n-----END CERTIFICATE-----\n");
        }
        identities.put("unknown", TestReceiver.identity(scratch.resolve("unknown"), "127.0.0.1"));
        server = new TestServer(
                        "--tideline.webhooks.allowed-networks=127.0.0.1/32",
                        "--tideline.webhooks.receiver-certificates="
                                + Files.writeString(scratch.resolve("trusted.pem"), trusted),
                        "--tideline.log.erase-within=" + ERASE_WITHIN.toSeconds() + "s")
                .start();
    }

    @BeforeEach
    void open() throws IOException {
        tenant = new TestTenant(server);
        receiver = TestReceiver.plain();
    }

    /** No webhook may outlive its receiver, whose port passes to another. */
    @AfterEach
    void close() {
        tenant.staff.operate(
                DeleteTenantRequest.newBuilder().setTenant(tenant.id).build());
        receiver.close();
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void theFeedArrivesOverTlsSignedAndWithItsHeaders() throws Exception {
        try (TestReceiver secure = TestReceiver.overTls(identities.get("good"))) {
            String cursor = tenant.headCursor();
            OperationResponse made = create(request().setUrl(secure.url()).putHeaders("Authorization", "Bearer hush"));
            List<String> ids = IntStream.range(0, 250)
                    .mapToObj(number -> "zo\u00eb " + number)
                    .toList();
            publish(ids.toArray(String[]::new));

            assertThat(secure.awaitIds(made.getSecret(), ids.size())).isEqualTo(ids);
            assertThat(secure.requests)
                    .allMatch(request ->
                            request.headers().getFirst("authorization").equals("Bearer hush"))
                    .flatMap(request -> request.verified(made.getSecret()).items().stream()
                            .map(FeedItem::change)
                            .toList())
                    .isEqualTo(TestTenant.feed(tenant.staff, cursor, FeedFilter.ALL).stream()
                            .filter(item -> item.getType().equals("order.paid"))
                            .toList());
            assertThat(awaitAttempts(made, 3)).map(WebhookAttempt::getCount).containsExactly(50, 100, 100);
            assertThat(listed().getCursor()).isEqualTo(tenant.headCursor());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"unknown", "of another host"})
    void aReceiverWithABadCertificateGetsNothing(String kind) throws Exception {
        try (TestReceiver impostor = TestReceiver.overTls(identities.get(kind))) {
            OperationResponse made = create(request().setUrl(impostor.url()));
            publish("a");
            assertThat(awaitAttempts(made, 1).get(0).getError()).contains("certificate");
            assertThat(listed().getStatus()).isEqualTo(WebhookStatus.WEBHOOK_STATUS_RETRYING);
            assertThat(impostor.requests).isEmpty();

            tenant.staff.operate(UpdateWebhookRequest.newBuilder()
                    .setId(made.getWebhook().getId())
                    .setUrl(receiver.url())
                    .build());
            assertThat(receiver.awaitIds(made.getSecret(), 1)).containsExactly("a");
        }
    }

    @Test
    void aMembersWebhookOutlivesTheLossOfItsScopeAndSendsNothingOfIt() {
        tenant.addMember("ann");
        String brand = tenant.addBrand(tenant.addWorkspace("north"), "tea");
        tenant.grant("ann", "", brand);
        receiver.status = 503;
        OperationResponse made = create(request().setMemberId("ann").setBrandId(brand));
        tenant.publish(
                event("order.paid").addObjectIds("revoked").setBrandId(brand),
                event("order.paid").addObjectIds("own").setMemberId("ann"));
        awaitAttempts(made, 1);

        tenant.revoke("ann", "", brand);
        String head = tenant.headCursor();
        await().atMost(PATIENCE)
                .until(
                        this::listed,
                        webhook -> webhook.getCursor().equals(head)
                                && webhook.getStatus() == WebhookStatus.WEBHOOK_STATUS_ACTIVE);
        receiver.status = 204;
        tenant.grant("ann", "", brand);
        tenant.publish(event("order.paid").addObjectIds("granted").setBrandId(brand));
        assertThat(receiver.awaitIds(made.getSecret(), 1)).containsExactly("granted");
    }

    @Test
    void anExpiredCursorIsToldOnceAndThenTheOldestEventFollows() {
        publish("oldest");
        OperationResponse made = create(request().setAfter(new EventId("0".repeat(Epochs.LENGTH), 1).toString()));
        receiver.awaitIds(made.getSecret(), 1);
        tenant.staff.operate(
                TestWebhookRequest.newBuilder().setId(made.getWebhook().getId()).build());
        awaitAttempts(made, 3);
        assertThat(receiver.requests)
                .map(request -> request.verified(made.getSecret()))
                .map(delivery ->
                        delivery.cursorExpired() + " " + delivery.items().size())
                .containsExactly("true 0", "false 1", "false 0");
    }

    @Test
    void aDeliveryOfWideItemsEndsEarly() {
        String secret = create(request()).getSecret();
        tenant.publish(30, event("order.paid").addAllObjectIds(Collections.nCopies(200, "x".repeat(500))));
        assertThat(receiver.awaitIds(secret, 30)).hasSize(30);
        assertThat(receiver.requests).allMatch(request -> request.body().size() < (256 + 110) * 1024);
    }

    @Test
    void aCleanRestartGoesOnWhereItStopped() {
        OperationResponse made = create(request());
        publish("a");
        awaitAttempts(made, 1);
        server.stop();
        server.start();
        tenant.staff
                .withRetries(RetryPolicy.DEFAULT)
                .operate(PublishRequest.newBuilder()
                        .addEvents(event("order.paid").addObjectIds("b"))
                        .build());
        assertThat(receiver.awaitIds(made.getSecret(), 2)).containsExactly("a", "b");
    }

    @Test
    void noSecretIsInAReadALogOrAnEventAndAllAreErasedWithTheWebhook() throws IOException {
        DataProbe probe = new DataProbe(server);
        String header = UUID.randomUUID().toString();
        String query = UUID.randomUUID().toString();
        receiver.status = 500;
        OperationResponse made =
                create(request().setUrl(receiver.url() + "?" + query).putHeaders("a", header));
        String id = made.getWebhook().getId();
        List<String> secrets = new ArrayList<>(List.of(header));
        for (OperationResponse answer : List.of(
                made,
                tenant.staff.operate(
                        RotateWebhookSecretRequest.newBuilder().setId(id).build()))) {
            String encoded = answer.getSecret().substring("whsec_".length());
            secrets.addAll(
                    List.of(encoded, new String(Base64.getDecoder().decode(encoded), StandardCharsets.ISO_8859_1)));
        }
        publish("a");
        assertThat("" + awaitAttempts(made, 1) + listed() + TestTenant.feed(tenant.staff, "", FeedFilter.ALL))
                .doesNotContain(secrets);
        secrets.add(query);
        assertThat(probe.find(secrets))
                .containsOnlyKeys(secrets)
                .allSatisfy((secret, places) -> assertThat(places)
                        .contains(Topics.CHANGELOG)
                        .doesNotContain(Topics.EVENTS, Topics.WEBHOOKS, DataProbe.GATEWAY_ROWS));

        tenant.staff.operate(DeleteWebhookRequest.newBuilder().setId(id).build());
        // The search takes in the log file, which nothing erases.
        await().atMost(ERASE_WITHIN)
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(probe.find(secrets)).isEmpty());
    }

    private CreateWebhookRequest.Builder request() {
        return CreateWebhookRequest.newBuilder().setUrl(receiver.url()).addTypes("order.*");
    }

    private OperationResponse create(CreateWebhookRequest.Builder request) {
        return tenant.staff.operate(request.build());
    }

    private void publish(String... ids) {
        tenant.publish(
                Stream.of(ids).map(id -> event("order.paid").addObjectIds(id)).toArray(NewEvent.Builder[]::new));
    }

    private Webhook listed() {
        return tenant.staff
                .read(Query.LIST_WEBHOOKS, ListWebhooksRequest.getDefaultInstance())
                .getWebhooks(0);
    }

    @CanIgnoreReturnValue
    private List<WebhookAttempt> awaitAttempts(OperationResponse made, int count) {
        ListWebhookAttemptsRequest request = ListWebhookAttemptsRequest.newBuilder()
                .setId(made.getWebhook().getId())
                .build();
        return await().atMost(PATIENCE)
                .until(
                        () -> tenant.staff
                                .read(Query.LIST_WEBHOOK_ATTEMPTS, request)
                                .getAttemptsList(),
                        attempts -> attempts.size() >= count);
    }
}
