package dev.tideline.webhook.receiver;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.internal.StoredWebhook;
import dev.tideline.transport.webhook.WebhookSettings;
import dev.tideline.v1.Webhook;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.netty.http.HttpResources;

/** Receivers that misbehave. Each is a socket that the test opens on loopback. */
class HttpReceiversTest {
    private static final String OK = "HTTP/1.1 200 OK\r\n";

    private final ServerSocket listener;
    private final CompletableFuture<Long> written = new CompletableFuture<>();

    HttpReceiversTest() throws IOException {
        listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    @AfterEach
    void close() throws IOException {
        listener.close();
    }

    @Test
    void anEndlessBodyIsCutOffAndItsStatusCounts() {
        serve(OK + "Transfer-Encoding: chunked\r\n\r\n", "1000\r\n" + "x".repeat(0x1000) + "\r\n", 0);
        assertThat(post("http://127.0.0.1", "127.0.0.1/32", HttpReceivers.PATIENCE)
                        .isTaken())
                .isTrue();
        assertThat(written)
                .succeedsWithin(HttpReceivers.PATIENCE)
                .matches(bytes -> bytes < 64 * 1024 * 1024, "no more than the sockets buffer");
    }

    @ParameterizedTest
    @CsvSource({
        "'', ''",
        "HTTP/1.1 200 OK|a: , b",
        "HTTP/1.1 200 OK|Content-Length: 9999||, x",
        "'', HTTP/1.1 100 Continue||"
    })
    void oneThatHangsOrDripsIsGivenUpAndItsConnectionClosed(String opening, String drop) {
        serve(opening.replace("|", "\r\n"), drop.replace("|", "\r\n"), 20);
        assertThat(post("http://127.0.0.1", "127.0.0.1/32", Duration.ofSeconds(1)))
                .isEqualTo(new Result(0, "there was no whole answer in time", Duration.ZERO));
        assertThat(written).succeedsWithin(HttpReceivers.PATIENCE);
    }

    @ParameterizedTest
    @CsvSource({"HTTP/1.1 200 OK|, a: b|", "private words||, x"})
    void endlessHeadersOrAnotherProtocolFailWithoutBeingQuoted(String opening, String more) {
        serve(opening.replace("|", "\r\n"), more.replace("|", "\r\n"), 0);
        assertThat(post("http://127.0.0.1", "127.0.0.1/32", HttpReceivers.PATIENCE)
                        .error())
                .isEqualTo("the connection ended without a whole HTTP answer");
        assertThat(written).succeedsWithin(HttpReceivers.PATIENCE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://127.0.0.1", "https://127.0.0.1", "http://localhost", "https://localhost"})
    void anAddressThatIsNotAllowedIsNeverDialled(String origin) throws IOException {
        assertThat(post(origin, "127.0.0.2/32", HttpReceivers.PATIENCE).error()).contains("allowed-networks");
        // A connection of the test's own is the first in the queue.
        try (Socket own = new Socket(listener.getInetAddress(), listener.getLocalPort());
                Socket first = listener.accept()) {
            assertThat(first.getPort()).isEqualTo(own.getLocalPort());
        }
    }

    /** Writes until the other side closes. */
    private void serve(String opening, String repeated, int pauseMs) {
        new Thread(() -> {
                    long bytes = 0;
                    try (Socket socket = listener.accept()) {
                        int read = socket.getInputStream().read();
                        socket.getOutputStream().write(opening.getBytes(US_ASCII));
                        while (read >= 0) {
                            socket.getOutputStream().write(repeated.getBytes(US_ASCII));
                            bytes += repeated.length();
                            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pauseMs));
                            read = repeated.isEmpty() ? socket.getInputStream().read(new byte[4096]) : 0;
                        }
                    } catch (IOException e) {
                        // That is the close.
                    }
                    written.complete(bytes);
                })
                .start();
    }

    private Result post(String origin, String allowed, Duration patience) {
        StoredWebhook webhook = StoredWebhook.newBuilder()
                .setShown(Webhook.newBuilder().setUrl(origin + ":" + listener.getLocalPort()))
                .build();
        WebhookSettings settings = new WebhookSettings(List.of(allowed), null, List.of(), List.of(), null);
        HttpReceivers receivers =
                new HttpReceivers(settings, HttpResources.get().onClient(true), Clock.systemUTC(), patience);
        // It is closed only afterwards, or that would be what ends the connection.
        var unused = written.thenRun(receivers::close);
        return receivers.post(Delivery.test("acme", webhook, 0)).block();
    }
}
