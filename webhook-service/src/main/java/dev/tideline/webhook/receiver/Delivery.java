package dev.tideline.webhook.receiver;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import dev.tideline.domain.wire.Digests;
import dev.tideline.internal.SigningKey;
import dev.tideline.internal.StoredWebhook;
import dev.tideline.internal.WebhookPage;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A request's body, and its headers as the Standard Webhooks specification has them. */
public final class Delivery {
    private static final ByteString NO_ITEMS = ByteString.copyFromUtf8("[]");
    private static final String ALGORITHM = "HmacSHA256";
    private static final int ID_BYTES = 16;

    private final StoredWebhook webhook;
    private final String id;
    private final byte[] body;

    /** {@code origin} tells it from other deliveries with the same body. Neither id has a character that JSON escapes. */
    private Delivery(String tenant, StoredWebhook webhook, String origin, ByteString items, boolean expired) {
        this.webhook = webhook;
        body = ByteString.copyFromUtf8("{\"webhook_id\":\"" + webhook.getShown().getId() + "\",\"tenant\":\"" + tenant
                        + "\",\"items\":")
                .concat(items)
                .concat(ByteString.copyFromUtf8(",\"cursor_expired\":" + expired + "}"))
                .toByteArray();
        id = "msg_"
                + HexFormat.of()
                        .formatHex(
                                Digests.sha256(origin.getBytes(US_ASCII), body).toByteArray(), 0, ID_BYTES);
    }

    /** {@code after} is the cursor that the page was read from. */
    public static Delivery of(String tenant, StoredWebhook webhook, String after, WebhookPage page) {
        return new Delivery(tenant, webhook, after, page.getItems(), page.getCursorExpired());
    }

    public static Delivery test(String tenant, StoredWebhook webhook, long number) {
        return new Delivery(tenant, webhook, "test " + number, NO_ITEMS, false);
    }

    public String id() {
        return id;
    }

    public String url() {
        return webhook.getShown().getUrl();
    }

    /** Not a copy. */
    public byte[] body() {
        return body;
    }

    public void writeHeaders(long nowMs, BiConsumer<String, String> set) {
        String timestamp = Long.toString(TimeUnit.MILLISECONDS.toSeconds(nowMs));
        set.accept("user-agent", "Tideline");
        webhook.getHeadersMap().forEach(set);
        set.accept("content-type", "application/json");
        set.accept("webhook-id", id);
        set.accept("webhook-timestamp", timestamp);
        set.accept(
                "webhook-signature",
                webhook.getKeysList().stream()
                        .filter(key -> key.getExpiresAtMs() == 0 || key.getExpiresAtMs() > nowMs)
                        .map(key -> "v1," + signature(key, timestamp))
                        .collect(Collectors.joining(" ")));
    }

    private String signature(SigningKey key, String timestamp) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key.getSecret().toByteArray(), ALGORITHM));
            mac.update((id + "." + timestamp + ".").getBytes(US_ASCII));
            return Base64.getEncoder().encodeToString(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
