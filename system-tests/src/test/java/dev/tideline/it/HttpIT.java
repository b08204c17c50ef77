package dev.tideline.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What stock clients and proxies expect of plain HTTP. */
class HttpIT {
    private final PlainCaller staff = PlainCaller.staffOfNewTenant(TestServer.shared());

    @ParameterizedTest
    @CsvSource({
        "/readyz,200",
        "/nothing,404",
        "/,302",
        "/v1/events,200",
        "/v1/events?limit=0,400",
        "/v1/events/stream,200",
        "/v1/subscribe?after_seq=x,400",
        "/openapi.json,200",
        "/mcp,405"
    })
    void headGivesTheStatusThatGetWould(String path, int status) {
        HttpResponse<String> head = staff.send(staff.request(path).method("HEAD", HttpRequest.BodyPublishers.noBody()));

        assertThat(head.statusCode()).isEqualTo(status);
        assertThat(head.headers().firstValue("x-request-id")).isPresent();
        assertThat(staff.get("/readyz").body())
                .as("the next answer on the connection")
                .isEqualTo("{\"ready\":true}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gzip                   | true
            br, GZIP;q=0.5         | true
            gzip;q=0               | false
            gzip ; q=0.000, br     | false
            not-gzip               | false
            """)
    void anAnswerIsCompressedOnlyIfThatIsAccepted(String accepted, boolean compressed) {
        String request =
                "{\"entity\":\"note\",\"id\":\"n\",\"fields\":\"{\\\"a\\\":\\\"" + "x".repeat(5000) + "\\\"}\"}";

        HttpResponse<String> answer =
                staff.post("/tideline.v1.OperationService/PutRecord", request, "accept-encoding", accepted);

        assertThat(answer.headers().firstValue("content-encoding").isPresent()).isEqualTo(compressed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Connection: keep-alive\r\n"})
    void aStreamHasNoChunksInHttp10(String header) throws IOException {
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(staff.url()).getPort())) {
            socket.setSoTimeout(20_000);
            socket.getOutputStream()
                    .write(("GET /v1/events/stream?after=0000000000000000-000000000001 HTTP/1.0\r\nHost: localhost\r\n"
                                    + header + "Authorization: Bearer " + staff.token() + "\r\n\r\n")
                            .getBytes(UTF_8));

            String[] answer = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);

            assertThat(answer[0]).contains(" 200 ").doesNotContainIgnoringCase("transfer-encoding");
            assertThat(answer[1])
                    .startsWith("event: cursor_expired\n")
                    .endsWith("}\n\n")
                    .doesNotContain("\r");
        }
    }

    @ParameterizedTest
    @CsvSource({"5,200", "5.0,200", "0.5e1,200", "+5,400", "\u0665,400", "5.,400", "' 5',400"})
    void anIntegerInAStringIsAJsonNumber(String limit, int status) {
        assertThat(staff.post("/tideline.v1.ServerService/ListMembers", "{\"limit\":\"" + limit + "\"}")
                        .statusCode())
                .isEqualTo(status);
    }
}
