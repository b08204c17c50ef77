package dev.tideline.domain.shape;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.v1.CreateWebhookRequest;
import dev.tideline.v1.UpdateWebhookRequest;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class WebhookShapeTest {
    private static final String SECRET = "hush";

    static Stream<Arguments> badHeaders() {
        return Stream.of(
                Arguments.of(Map.of("Authorization: " + SECRET, ""), "a name that HTTP does not allow"),
                Arguments.of(Map.of("a", SECRET + "\r\nb: c"), "printable ASCII"),
                Arguments.of(Map.of("a", SECRET + "\n"), "printable ASCII"),
                Arguments.of(Map.of("a", SECRET + "\u00e9"), "printable ASCII"),
                Arguments.of(Map.of("Host", SECRET), "cannot set host"),
                Arguments.of(Map.of("Content-Length", SECRET), "cannot set content-length"),
                Arguments.of(Map.of("WEBHOOK-SIGNATURE", SECRET), "cannot set webhook-signature"),
                Arguments.of(Map.of("a", SECRET, "A", SECRET), "'a' twice"),
                Arguments.of(Map.of("a", SECRET.repeat(2048)), "8 KiB"),
                Arguments.of(
                        IntStream.range(0, 21)
                                .boxed()
                                .collect(Collectors.toMap(number -> "h" + number, number -> SECRET)),
                        "the limit is 20"));
    }

    @ParameterizedTest
    @MethodSource("badHeaders")
    void aHeaderIsRefusedWithoutItsValue(Map<String, String> headers, String cause) {
        assertThatThrownBy(() -> WebhookShape.check(CreateWebhookRequest.newBuilder()
                        .setUrl("https://a.example")
                        .putAllHeaders(headers)))
                .hasMessageContaining(cause)
                .hasMessageNotContaining(SECRET);
    }

    @Test
    void anUpdateThatWouldBeIgnoredIsRefused() {
        UpdateWebhookRequest update =
                UpdateWebhookRequest.newBuilder().setId("w").build();
        assertThatThrownBy(() ->
                        WebhookShape.check(update.toBuilder().addTypes("a.*").build()))
                .hasMessage("types needs set_types");
        assertThatThrownBy(() -> WebhookShape.check(
                        update.toBuilder().putHeaders("a", "b").build()))
                .hasMessage("headers needs set_headers");
        assertThatThrownBy(() ->
                        WebhookShape.check(update.toBuilder().setMaxBatch(0).build()))
                .hasMessageContaining("1 to 200");
    }
}
