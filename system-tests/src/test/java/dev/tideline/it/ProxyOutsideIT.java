package dev.tideline.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.netty.http.HttpProtocol;

/** The supplied nginx configuration, in front of gateways that answer as they are told and ingests that are down. */
class ProxyOutsideIT {
    private static final Path SUPPLIED = Path.of("../deploy/nginx");

    private final int port = TestServer.freePort();
    private final int grpcPort = TestServer.freePort();
    private final PlainCaller caller = new PlainCaller("http://127.0.0.1:" + port, "", "");
    private final List<HttpServer> gateways = new ArrayList<>();
    private final AtomicInteger refusals = new AtomicInteger();
    private volatile boolean firstIsReady = true;
    private Process nginx;

    @BeforeEach
    void start(@TempDir Path home) throws IOException {
        String upstreams = Files.readString(SUPPLIED.resolve("upstreams.conf"))
                .replaceAll("resolver .*| resolve", "")
                .replaceAll("ingest-.:8080", "127.0.0.1:" + TestServer.freePort())
                .replace("gateway-1:8080", gateway(() -> firstIsReady))
                .replace("gateway-2:8080", gateway(() -> true));
        Files.writeString(home.resolve("upstreams.conf"), upstreams);
        Files.writeString(home.resolve("listen.conf"), "listen 127.0.0.1:" + port + ";");
        Files.writeString(home.resolve("listen-grpc.conf"), "listen 127.0.0.1:" + grpcPort + " http2;");
        Files.copy(SUPPLIED.resolve("nginx.conf"), home.resolve("nginx.conf"));
        nginx = new ProcessBuilder(
                        "nginx", "-p", home.toString(), "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off;")
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("output").toFile())
                .start();
        await().ignoreExceptions().until(() -> caller.get("/readyz").statusCode() == 200);
    }

    @AfterEach
    void stop() {
        nginx.destroy();
        nginx.onExit().join();
        gateways.forEach(gateway -> gateway.stop(0));
    }

    @Test
    void aGatewayThatIsUnavailableIsPassedOver() {
        firstIsReady = false;

        assertThat(IntStream.range(0, 20)
                        .map(call -> caller.post("/tideline.v1.ServerService/GetState", "{}")
                                .statusCode()))
                .containsOnly(200);
        assertThat(refusals.get()).isBetween(1, 5);
    }

    @Test
    void aTenantThatEveryGatewayRefusesShutsNobodyElseOut() {
        for (int round = 0; round < 3; round++) {
            assertThat(caller.get("/held").body()).isEqualTo("from a gateway");
            assertThat(caller.get("/v1/events").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void aPageCanReadItsOwnRefusal() {
        String path = "/tideline.v1.OperationService/Publish";
        HttpResponse<String> preflight =
                caller.send(caller.request(path, "access-control-request-headers", "authorization")
                        .method("OPTIONS", HttpRequest.BodyPublishers.noBody()));
        HttpResponse<String> refusal = caller.post(path, "{}");

        assertThat(preflight.statusCode()).isEqualTo(204);
        assertThat(preflight.headers().allValues("access-control-allow-headers"))
                .containsExactly("authorization");
        assertThat(refusal.statusCode()).isEqualTo(503);
        assertThat(refusal.headers().map())
                .containsEntry("retry-after", List.of("1"))
                .containsEntry("access-control-allow-origin", List.of("*"))
                .containsEntry("access-control-expose-headers", List.of("Retry-After"));
    }

    @Test
    void itsOwnGrpcRefusalIsTrailersOnly() {
        String outcome = reactor.netty.http.client.HttpClient.newConnection()
                .protocol(HttpProtocol.H2C)
                .post()
                .uri("http://127.0.0.1:" + grpcPort + "/tideline.v1.OperationService/Publish")
                .response()
                .map(response -> response.status().code() + " "
                        + response.responseHeaders().getAll("content-type") + " "
                        + response.responseHeaders().get("grpc-status"))
                .block(Duration.ofSeconds(20));

        assertThat(outcome).isEqualTo("200 [application/grpc] 14");
    }

    private String gateway(BooleanSupplier ready) throws IOException {
        HttpServer gateway = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        gateway.createContext("/", exchange -> {
            try (exchange) {
                boolean serves = ready.getAsBoolean()
                        && !exchange.getRequestURI().getPath().equals("/held");
                refusals.addAndGet(serves ? 0 : 1);
                exchange.sendResponseHeaders(serves ? 200 : 503, 0);
                exchange.getResponseBody().write("from a gateway".getBytes(UTF_8));
            }
        });
        gateway.start();
        gateways.add(gateway);
        return "127.0.0.1:" + gateway.getAddress().getPort();
    }
}
