package dev.tideline.it;

import static dev.tideline.it.TestTenant.after;
import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.note;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** A server with little heap and few files, one tenant that takes all it can, and a neighbour that must not notice. */
@Tag("heavy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BudgetsIT {
    private static final int OPEN_FILES = 700;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final TestServer server =
            new TestServer("--tideline.http.stall-timeout=4s", "--tideline.log.erase-within=8s");
    private final List<Socket> sockets = new ArrayList<>();
    private TestTenant hog;

    @BeforeAll
    void start() throws IOException {
        server.startProcess("320m", OPEN_FILES);
    }

    @BeforeEach
    void newHog() {
        hog = new TestTenant(server);
    }

    @AfterEach
    void disconnect() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        sockets.clear();
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void streamsPastTheTenantsShareAreRefusedWhileItsOtherCallsGoOn() throws IOException {
        String refusal = firstRefusal(OPEN_FILES, "GET /v1/subscribe", "\r\n");

        assertThat(sockets).hasSizeGreaterThan(100);
        assertThat(refusal).containsIgnoringCase("connection: close");
        assertThat(headOf(send(hog, "GET /v1/events?wait=30", "\r\n"))).startsWith("HTTP/1.1 429");
        assertThat(headOf(send(hog, "GET /v1/events", "\r\n"))).startsWith("HTTP/1.1 200");
        assertNeighbourIsServed();
    }

    @Test
    void connectionsThatSayNothingMakeWayForOthers() throws IOException {
        for (int count = 0; count < 2 * OPEN_FILES; count++) {
            connect();
        }

        assertNeighbourIsServed();
        assertThat(sockets.get(0).getInputStream().read()).isEqualTo(-1);
    }

    @Test
    void answersThatAreNotReadUseUpOnlyTheirTenantsShareAndNotForLong() throws IOException {
        List<String> ids = IntStream.range(0, 40).mapToObj(Integer::toString).toList();
        ids.forEach(id -> hog.staff.operate(note(id, "x".repeat(250_000)).build()));
        String json = "{\"entity\":\"note\",\"ids\":[\"" + String.join("\",\"", ids) + "\"]}";
        String rest = "Content-Type: application/json\r\nContent-Length: " + json.length() + "\r\n\r\n" + json;

        firstRefusal(10, "POST /tideline.v1.ServerService/GetRecords", rest);
        assertNeighbourIsServed();

        await().atMost(PATIENCE)
                .until(() -> TestTenant.send(hog.post("ServerService/GetRecords", json))
                                .join()
                                .statusCode()
                        == 200);
    }

    @Test
    void requestsThatAreNeverFinishedUseUpOnlyTheirTenantsShareAndNotForLong() throws IOException {
        String rest = "Content-Type: application/json\r\nContent-Length: 4000000\r\n\r\n{";
        for (int count = 0; count < 10; count++) {
            send(hog, "POST /tideline.v1.OperationService/Publish", rest);
        }
        await().until(() -> sockets.stream().anyMatch(BudgetsIT::hasAnswer));
        assertRefusal(
                headOf(sockets.stream().filter(BudgetsIT::hasAnswer).findAny().orElseThrow()));
        assertNeighbourIsServed();

        String largest = "{\"events\":[{\"type\":\"a.b\"}]}" + " ".repeat(3_999_000);
        await().atMost(PATIENCE)
                .ignoreExceptions()
                .until(() -> TestTenant.send(hog.post("OperationService/Publish", largest))
                                .join()
                                .statusCode()
                        == 200);
    }

    @Test
    void aReaderThatStallsInReplayIsToldToResume() {
        hog.addMember("ann");
        for (int batch = 0; batch < 15; batch++) {
            hog.publish(1000, event("a.b").addAllObjectIds(Collections.nCopies(3, "x".repeat(500))));
        }
        try (RawStream stalled = hog.subscribe(hog.staffToken(), after(0).addChanges("*"))) {
            await().atMost(PATIENCE)
                    .until(() -> Files.readString(server.data().logFile()).contains("Subscribe resource_exhausted"));
            stalled.assertEndsWith("resource_exhausted");
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aBrokerThatCannotGoOnSaysSoInOneLine() throws IOException {
        Path kafka = server.data().root().resolve("kafka");
        Files.move(kafka, kafka.resolveSibling("elsewhere"));

        assertThat(server.lastWords())
                .filteredOn(line -> line.startsWith("tideline: "))
                .singleElement()
                .asString()
                .contains("Kafka cannot go on", kafka.toString());
    }

    /** Repeats a request on new connections, reading no body, until it is refused. */
    @CanIgnoreReturnValue
    private String firstRefusal(int most, String line, String rest) throws IOException {
        String head = "";
        for (int count = 0; count < most && (head.isEmpty() || head.startsWith("HTTP/1.1 200")); count++) {
            head = headOf(send(hog, line, rest));
        }
        assertRefusal(head);
        return head;
    }

    private static void assertRefusal(String head) {
        assertThat(head).startsWith("HTTP/1.1 429").containsIgnoringCase("retry-after: 1");
    }

    /** With a large request, a large answer and a stream, on connections of their own. */
    private void assertNeighbourIsServed() throws IOException {
        TestTenant neighbour = new TestTenant(server);
        neighbour.publish(200, event("a.b").addAllObjectIds(Collections.nCopies(4, "x".repeat(500))));
        assertThat(headOf(send(neighbour, "GET /v1/events?limit=200", "\r\n"))).startsWith("HTTP/1.1 200");
        assertThat(headOf(send(neighbour, "GET /v1/subscribe", "\r\n"))).startsWith("HTTP/1.1 200");
    }

    @CanIgnoreReturnValue
    private Socket send(TestTenant tenant, String line, String rest) throws IOException {
        Socket socket = connect();
        socket.getOutputStream()
                .write((line + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + tenant.staffToken() + "\r\n"
                                + rest)
                        .getBytes(UTF_8));
        return socket;
    }

    @CanIgnoreReturnValue
    private Socket connect() throws IOException {
        Socket socket = new Socket();
        sockets.add(socket);
        socket.setReceiveBufferSize(4096);
        socket.setSoTimeout((int) PATIENCE.toMillis());
        socket.connect(new InetSocketAddress(
                InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort()));
        return socket;
    }

    private static boolean hasAnswer(Socket socket) {
        try {
            return socket.getInputStream().available() > 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String headOf(Socket socket) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = socket.getInputStream().read();
            assertThat(next).as("the connection after %s", head).isNotNegative();
            head.append((char) next);
        }
        return head.toString();
    }
}
