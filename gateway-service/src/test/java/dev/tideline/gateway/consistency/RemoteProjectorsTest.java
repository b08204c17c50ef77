package dev.tideline.gateway.consistency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.tideline.gateway.log.ScratchLog;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Query;
import dev.tideline.transport.query.InternalSettings;
import dev.tideline.transport.query.Projection;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RemoteProjectorsTest {
    private static final InternalSettings SECRET = new InternalSettings("s".repeat(32));
    private static final Query QUERY =
            Query.newBuilder().setCaller(ScratchLog.STAFF).build();

    @AutoClose
    private final ScratchLog log = ScratchLog.serving();

    private final List<HttpServer> servers = new ArrayList<>();

    @AfterEach
    void stopProjectors() {
        servers.forEach(server -> server.stop(0));
    }

    @Test
    void aHintLeadsToTheOwnerWhoIsThenRemembered() throws IOException {
        String owner = projector(200, at(1));
        Projection projectors = remote(projector(200, Answer.newBuilder().setMovedTo(owner)));

        assertThat(askThrice(projectors)).containsExactly(0L, 1L, 1L);
    }

    @Test
    void aProjectorThatIsBehindTheLogIsNotBelieved() throws IOException {
        log.append(1, 5);
        Projection projectors = remote(projector(200, at(4)), projector(200, at(5)));
        assertThat(projectors.ask(QUERY).block().hasMovedTo()).isTrue();
        assertThat(askThrice(projectors)).containsOnly(5L);
    }

    @Test
    void aLifeOfTheTenantThatTheLogHasYetToSeeIsBelieved() throws IOException {
        log.append(1, 5);
        assertThat(askThrice(remote(projector(200, at(1).setEpoch("bbbbbbbbbb000000")), projector(200, at(9)))))
                .containsOnly(1L);
    }

    @Test
    void anOwnerThatAsksForPatienceStaysTheOwner() throws IOException {
        assertThat(askThrice(remote(projector(200, at(1).setMovedTo("")), projector(200, at(7)))))
                .containsOnly(0L);
    }

    @Test
    void aProjectorThatFailsIsPassedOver() throws IOException {
        assertThat(askThrice(remote(projector(500, at(1)), projector(401, at(2)), projector(200, at(3)))))
                .containsExactly(0L, 0L, 3L);
    }

    @Test
    void aUsedUpShareIsTheCallersToHear() throws IOException {
        Projection projectors = remote(projector(429, at(1)), projector(200, at(1)));

        assertThatThrownBy(() -> projectors.ask(QUERY).block()).hasMessageContaining("used up its share");
    }

    /** The answers' seqs, which are 0 for "ask again". */
    private static List<Long> askThrice(Projection projectors) {
        return Stream.generate(() -> projectors.ask(QUERY).block().getSeq())
                .limit(3)
                .toList();
    }

    private Projection remote(String... seeds) {
        return new RemoteProjectors(List.of(seeds), null, SECRET, log.local);
    }

    private String projector(int status, Answer.Builder answer) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        byte[] body = answer.build().toByteArray();
        server.createContext(Projection.PATH, exchange -> {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(
                    SECRET.accepts(exchange.getRequestHeaders().getFirst("authorization")) ? status : 401, body.length);
            try (OutputStream out = exchange.getResponseBody()) {
                out.write(body);
            }
        });
        server.start();
        servers.add(server);
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    private static Answer.Builder at(long seq) {
        return Answer.newBuilder().setEpoch(ScratchLog.EPOCH).setSeq(seq);
    }
}
