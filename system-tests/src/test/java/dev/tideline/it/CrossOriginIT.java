package dev.tideline.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CrossOriginIT {
    private static final String APP = "https://app.example";
    private static final String ALLOW_ORIGIN = "access-control-allow-origin";
    private static final String GET_STATE = "/tideline.v1.ServerService/GetState";

    @Test
    void noOriginIsAllowedByDefault() {
        PlainCaller staff = PlainCaller.staffOfNewTenant(TestServer.shared());
        assertThat(preflight(staff, APP).headers().firstValue(ALLOW_ORIGIN)).isEmpty();
        assertThat(staff.get("/v1/events", "origin", APP).headers().firstValue(ALLOW_ORIGIN))
                .isEmpty();
    }

    @Test
    void aNamedOriginMayReadAnswersRefusalsAndStreams() {
        try (TestServer server = new TestServer("--tideline.http.allowed-origins=" + APP).start()) {
            PlainCaller staff = PlainCaller.staffOfNewTenant(server);
            HttpResponse<String> preflight = preflight(staff, APP);
            assertThat(preflight.statusCode()).isEqualTo(204);
            assertThat(preflight.headers().firstValue("access-control-allow-headers"))
                    .contains("authorization, content-type");

            HttpResponse<Stream<String>> stream = staff.lines("/v1/subscribe", "origin", APP);
            stream.body().close();
            for (HttpResponse<?> response : List.of(
                    preflight,
                    stream,
                    staff.post(GET_STATE, "{}", "origin", APP),
                    staff.withToken("").get("/v1/events", "origin", APP))) {
                assertThat(response.headers().allValues(ALLOW_ORIGIN)).containsExactly(APP);
                assertThat(response.headers().firstValue("access-control-allow-credentials"))
                        .isEmpty();
            }

            assertThat(staff.post("/mcp", "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}", "origin", APP)
                            .statusCode())
                    .isEqualTo(200);

            HttpResponse<String> other = preflight(staff, APP + ".org");
            assertThat(other.headers().firstValue(ALLOW_ORIGIN)).isEmpty();
            assertThat(other.headers().allValues("vary")).containsExactly("Origin");
        }
    }

    private static HttpResponse<String> preflight(PlainCaller caller, String origin) {
        return caller.send(caller.withToken("")
                .request(
                        GET_STATE,
                        "origin",
                        origin,
                        "access-control-request-method",
                        "POST",
                        "access-control-request-headers",
                        "authorization,content-type")
                .method("OPTIONS", HttpRequest.BodyPublishers.noBody()));
    }
}
