package dev.tideline.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks that a request comes from one webhook and is at most five minutes old, and reads it. Any thread may use it. */
public final class WebhookVerifier {
    private static final String ID = "webhook-id";

    private final Webhook signatures;

    /** {@code secret} is what CreateWebhook or RotateWebhookSecret gave. */
    public WebhookVerifier(String secret) {
        try {
            signatures = new Webhook(secret.strip());
        } catch (EmptyWebhookSecretException | IllegalArgumentException e) {
            throw new IllegalArgumentException("a webhook's secret is whsec_ and base64");
        }
    }

    /**
     * The delivery that a request holds.
     *
     * @param headers gives the value of a request's header by its name in lower case, or null
     * @param body the request's bytes, exactly as they came
     * @throws TidelineException with {@link ErrorCode#UNAUTHENTICATED} if it cannot be verified
     */
    public WebhookDelivery verify(Function<String, @Nullable String> headers, byte[] body) {
        Map<String, List<String>> signed = new HashMap<>();
        for (String name : List.of(ID, "webhook-timestamp", "webhook-signature")) {
            Optional.ofNullable(headers.apply(name)).ifPresent(value -> signed.put(name, List.of(value)));
        }
        try {
            signatures.verify(new String(body, UTF_8), signed);
        } catch (WebhookVerificationException e) {
            throw new TidelineException(
                    ErrorCode.UNAUTHENTICATED, "the delivery is not verified: " + e.getMessage(), null, e);
        }
        // The body is a feed page, after two keys of its own.
        FeedPage page = JsonAnswers.feedPage(body);
        return new WebhookDelivery(
                requireNonNull(headers.apply(ID)),
                JsonAnswers.stringAt(body, "/webhook_id").orElse(""),
                JsonAnswers.stringAt(body, "/tenant").orElse(""),
                page.items(),
                page.cursorExpired());
    }
}
