package dev.tideline.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.tideline.client.WebhookDelivery;
import dev.tideline.client.WebhookVerifier;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A webhook receiver on loopback, which keeps every request. */
final class TestReceiver implements AutoCloseable {
    private static final String PASSWORD = "for-tests";

    final List<Request> requests = new CopyOnWriteArrayList<>();
    volatile int status = 204;
    private final HttpServer server;

    record Request(Headers headers, ByteString body, int status) {
        WebhookDelivery verified(String secret) {
            return new WebhookVerifier(secret).verify(headers::getFirst, body.toByteArray());
        }
    }

    private TestReceiver(HttpServer server) throws IOException {
        this.server = server;
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::take);
        server.start();
    }

    static TestReceiver plain() throws IOException {
        return new TestReceiver(HttpServer.create());
    }

    static TestReceiver overTls(KeyStore identity) throws IOException, GeneralSecurityException {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(identity, PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        return new TestReceiver(server);
    }

    /** A key, and a certificate that it has signed itself for one address. */
    static KeyStore identity(Path file, String address) throws IOException, GeneralSecurityException {
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-J-XX:TieredStopAtLevel=1",
                        "-genkeypair",
                        "-alias",
                        "receiver",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=" + file.getFileName(),
                        "-ext",
                        "san=ip:" + address,
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        PASSWORD)
                .start();
        assertThat(keytool.onExit().join().exitValue()).isZero();
        return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    }

    String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort() + "/hook";
    }

    /** The first object id of each item that was taken, once there are so many. */
    @CanIgnoreReturnValue
    List<String> awaitIds(String secret, int count) {
        return await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(20))
                .until(
                        () -> requests.stream()
                                .filter(request -> request.status() < 300)
                                .flatMap(request -> request.verified(secret).items().stream())
                                .map(item -> item.change().getData().getObjectIds(0))
                                .toList(),
                        ids -> ids.size() >= count);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void take(HttpExchange exchange) throws IOException {
        try (exchange) {
            Request request =
                    new Request(exchange.getRequestHeaders(), ByteString.readFrom(exchange.getRequestBody()), status);
            requests.add(request);
            exchange.sendResponseHeaders(request.status(), -1);
        }
    }
}
