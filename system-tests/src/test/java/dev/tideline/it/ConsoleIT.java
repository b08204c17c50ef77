package dev.tideline.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The console's files and the demo command. {@link ConsoleOutsideIT} has the page itself. */
@Timeout(120)
class ConsoleIT {
    private final String tenant = TestServer.newTenantId();
    private final PlainCaller nobody = new PlainCaller(TestServer.shared().url(), tenant, "");

    @ParameterizedTest
    @ValueSource(strings = {"/console", "/console/", "/console/app/main.js"})
    void servesItsFilesUnderAStrictPolicy(String path) {
        HttpResponse<String> response = nobody.get(path);

        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(response.headers().firstValue("content-security-policy").orElseThrow())
                .contains("default-src 'none'", "trusted-types 'none'")
                .doesNotContain("unsafe");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"missing.js", "app/", "ConsoleRoutes.class", "../console/index.html", "%2e%2e/console/index.html"
            })
    void servesNothingElse(String name) {
        assertThat(nobody.get("/console/" + name).statusCode()).isEqualTo(404);
    }

    @Test
    void theBareAddressLeadsToIt() {
        assertThat(nobody.get("/").headers().firstValue("location")).contains("/console");
    }

    @Test
    void aSecondDemoAddsOnlyTraffic() throws Exception {
        Process first = demo("--no-traffic");
        String output = new String(first.getInputStream().readAllBytes(), UTF_8);
        assertThat(first.waitFor()).as(output).isZero();
        List<PlainCaller> linked = output.lines()
                .filter(line -> line.startsWith(nobody.url() + "/console#token="))
                .map(link -> nobody.withToken(link.substring(link.indexOf('=') + 1)))
                .toList();
        assertThat(linked)
                .map(ConsoleIT::channelNames)
                .containsExactly("", "general orders refunds", "general orders stockroom", "general orders refunds");
        PlainCaller staff = linked.get(0);
        PlainCaller finance = linked.get(3);
        String cursor = PlainCaller.ok(staff.get("/v1/events?from_now=true"))
                .get("next_cursor")
                .asString();

        Process second = demo();
        try (BufferedReader lines = second.inputReader(UTF_8)) {
            assertThat(lines.lines().filter(line -> line.contains("Ctrl-C")).findFirst())
                    .isPresent();
            assertThat(types(finance, "types=message.created&wait=25&after=" + cursor))
                    .isNotEmpty();
            assertThat(types(staff, "after=" + cursor))
                    .isNotEmpty()
                    .allMatch(type -> type.matches("(order|payment|stock)\\..*"));
            assertThat(channelNames(finance)).isEqualTo("general orders refunds");
        } finally {
            second.destroyForcibly();
        }
    }

    private Process demo(String... options) throws Exception {
        List<String> arguments = Stream.concat(
                        Stream.of("demo", "--url", nobody.url(), "--tenant", tenant), Stream.of(options))
                .toList();
        return TestServer.command(arguments).redirectErrorStream(true).start();
    }

    private static List<String> types(PlainCaller caller, String query) {
        return PlainCaller.ok(caller.get("/v1/events?" + query)).get("items").findValuesAsString("type");
    }

    private static String channelNames(PlainCaller caller) {
        JsonNode state = PlainCaller.ok(caller.post("/tideline.v1.ServerService/GetState", "{}"));
        return String.join(
                " ",
                state.path("channels").findValuesAsString("name").stream()
                        .sorted()
                        .toList());
    }
}
