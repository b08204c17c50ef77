package dev.tideline.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.util.Base64URL;
import dev.tideline.transport.auth.IssuerSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A server whose issuer takes connections and never answers. */
class IssuerIT {
    @Test
    void aCallKeepsItsDeadlineAndMcpSaysWhereToSignIn() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                TestServer server = new TestServer(
                                "--" + IssuerSettings.PREFIX + ".issuer-uri=http://127.0.0.1:" + silent.getLocalPort(),
                                "--" + IssuerSettings.PREFIX + ".audiences=tideline")
                        .start()) {
            PlainCaller caller =
                    new PlainCaller(server.url(), "", Base64URL.encode("{\"alg\":\"RS256\"}") + ".e30.c2ln");

            assertThat(caller.post("/tideline.v1.ServerService/GetState", "{}", "connect-timeout-ms", "100")
                            .body())
                    .contains("deadline_exceeded");
            assertThat(caller.get("/v1/events").statusCode()).isEqualTo(503);

            String path = "/.well-known/oauth-protected-resource/mcp";
            assertThat(caller.withToken("").post("/mcp", "{}").headers().firstValue("www-authenticate"))
                    .contains("Bearer realm=\"tideline\", resource_metadata=\"" + server.url() + path + "\"");
            JsonNode metadata = PlainCaller.ok(caller.withToken("").get(path));
            assertThat(metadata.get("resource").asString()).isEqualTo(server.url() + "/mcp");
            assertThat(metadata.at("/authorization_servers/0").asString()).endsWith(":" + silent.getLocalPort());
        }
    }
}
