package dev.tideline.domain.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceiverUrlsTest {
    private static final AddressRule USUAL = new AddressRule(List.of());

    @ParameterizedTest
    @CsvSource({
        "'', required",
        "a.example/hook, https://",
        "ftp://a.example, https://",
        "https:a.example, https://",
        "https://a.example/a b, not a URL",
        "https://al:word@a.example, user name",
        "https://@a.example, user name",
        "https://a_b.example, host name",
        "https://a.example:65536, port",
        "https://a.example:0, port",
        "http://a.example, allowed-networks",
        "http://8.8.8.8, allowed-networks",
        "https://127.0.0.1, allowed-networks",
        "https://[::1]:8443, allowed-networks",
        "https://[::ffff:a00:1], allowed-networks",
        "https://LocalHost., allowed-networks",
        "https://app.localhost, allowed-networks",
        "https://2130706433, unusual spelling",
        "https://0x7f000001, unusual spelling",
        "https://010.8.8.8, unusual spelling",
        "https://[2600::1%eth0], unusual spelling",
        "https://127.1, IP address"
    })
    void refusesAndSaysWhyWithoutQuotingIt(String url, String cause) {
        assertThatThrownBy(() -> ReceiverUrls.check(url, USUAL))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("example");
    }

    @ParameterizedTest
    @CsvSource({
        "HTTPS://A.example:8443/Hook?a=b, 10.0.0.0/8, https://A.example:8443/Hook?a=b",
        "https://a.example/zo\u00eb, 10.0.0.0/8, https://a.example/zo%C3%AB",
        "https://[2600::1], 10.0.0.0/8, https://[2600::1]",
        "http://inside.example, 10.0.0.0/8, http://inside.example",
        "http://localhost:3000, 127.0.0.1/32, http://localhost:3000"
    })
    void takes(String url, String network, String dialled) {
        ReceiverUrls.check(url, new AddressRule(List.of(network)));
        assertThat(ReceiverUrls.parse(url)).hasToString(dialled);
    }

    @Property(tries = 3000, seed = "1")
    void anyTextIsTakenOrRefused(@ForAll Random random) {
        List<String> parts = List.of(
                "https://",
                "http://",
                "[",
                "]",
                ":",
                "::",
                ".",
                "0",
                "127",
                "0x",
                "a",
                "%",
                "%25",
                "@",
                "/",
                "\\",
                "?",
                "#",
                " ",
                "\u00e9",
                "\ud800",
                "localhost",
                "-");
        String url = "https://"
                + random.ints(random.nextInt(9), 0, parts.size())
                        .mapToObj(parts::get)
                        .collect(Collectors.joining());
        try {
            ReceiverUrls.check(url, USUAL);
            assertThat(ReceiverUrls.parse(url).toString()).matches("https://[\\x21-\\x7e]+");
        } catch (Refusal refusal) {
            assertThat(refusal.code()).isEqualTo(Code.INVALID_ARGUMENT);
        }
    }
}
