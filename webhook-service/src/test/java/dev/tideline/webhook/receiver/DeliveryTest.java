package dev.tideline.webhook.receiver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.tideline.client.TidelineException;
import dev.tideline.client.WebhookDelivery;
import dev.tideline.client.WebhookVerifier;
import dev.tideline.internal.SigningKey;
import dev.tideline.internal.StoredWebhook;
import dev.tideline.internal.WebhookPage;
import dev.tideline.v1.Webhook;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Deliveries against the Java client, and so against the Standard Webhooks library. */
class DeliveryTest {
    private static final String ITEMS = "[{\"id\":\"e-1\",\"type\":\"a.b\",\"data\":{\"object_ids\":[\"zo\u00eb\"]}}]";

    private final long nowMs = System.currentTimeMillis();
    private final StoredWebhook webhook = StoredWebhook.newBuilder()
            .setShown(Webhook.newBuilder().setId("w1"))
            .addKeys(key(1, 0))
            .addKeys(key(2, nowMs + 1))
            .addKeys(key(3, nowMs))
            .build();
    private final Delivery delivery = delivery("e-0", ITEMS);

    @Test
    void eachLiveSecretVerifiesIt() {
        WebhookDelivery read = verifier(1).verify(headersAt(nowMs)::get, delivery.body());
        assertThat(read)
                .isEqualTo(verifier(2).verify(headersAt(nowMs)::get, delivery.body()))
                .extracting(
                        WebhookDelivery::id,
                        WebhookDelivery::webhookId,
                        WebhookDelivery::tenant,
                        WebhookDelivery::cursorExpired)
                .containsExactly(delivery.id(), "w1", "acme", false);
        assertThat(read.items())
                .singleElement()
                .extracting(item -> item.change().getData().getObjectIds(0))
                .isEqualTo("zo\u00eb");
    }

    @Test
    void anExpiredSecretAnotherBodyAnOldRequestOrNoSignatureIsRefused() {
        assertRefused(3, headersAt(nowMs), delivery.body());
        assertRefused(1, headersAt(nowMs), delivery("e-0", "[]").body());
        assertRefused(1, headersAt(nowMs - Duration.ofMinutes(6).toMillis()), delivery.body());
        assertRefused(1, Map.of(), delivery.body());
    }

    @Test
    void itsIdFollowsFromTheCursorAndTheItems() {
        assertThat(delivery("e-0", ITEMS).id())
                .isEqualTo(delivery.id())
                .isNotIn(delivery("e-00", ITEMS).id(), delivery("e-0", "[]").id());
    }

    private void assertRefused(int secret, Map<String, String> headers, byte[] body) {
        assertThatThrownBy(() -> verifier(secret).verify(headers::get, body))
                .isInstanceOf(TidelineException.class)
                .hasMessageContaining("not verified");
    }

    private Delivery delivery(String after, String items) {
        return Delivery.of(
                "acme",
                webhook,
                after,
                WebhookPage.newBuilder()
                        .setItems(ByteString.copyFromUtf8(items))
                        .build());
    }

    private Map<String, String> headersAt(long atMs) {
        Map<String, String> headers = new HashMap<>();
        delivery.writeHeaders(atMs, headers::put);
        return headers;
    }

    private static WebhookVerifier verifier(int number) {
        return new WebhookVerifier("whsec_"
                + Base64.getEncoder().encodeToString(key(number, 0).getSecret().toByteArray()));
    }

    private static SigningKey key(int number, long expiresAtMs) {
        return SigningKey.newBuilder()
                .setSecret(ByteString.copyFromUtf8("%032d".formatted(number)))
                .setExpiresAtMs(expiresAtMs)
                .build();
    }
}
