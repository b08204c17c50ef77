package dev.tideline.gateway.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.event.TypePatterns;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.log.ScratchLog;
import dev.tideline.gateway.view.ReaderView;
import dev.tideline.gateway.view.Selection;
import dev.tideline.internal.View;
import dev.tideline.transport.capacity.SharedBudget;
import dev.tideline.transport.capacity.Workers;
import dev.tideline.transport.http.Connections;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.HttpSettings;
import dev.tideline.transport.http.OpenResponse;
import dev.tideline.transport.http.Resources;
import dev.tideline.transport.http.Router;
import dev.tideline.transport.rpc.Encoding;
import dev.tideline.v1.Event;
import dev.tideline.v1.TokenRevocation;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.channel.ChannelOption;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** A subscriber between a real log and a real socket. */
@Timeout(60)
class SubscriberTest {
    @AutoClose
    private final ScratchLog log = ScratchLog.serving();

    @AutoClose
    private final Workers workers = new Workers();

    private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
    private final StreamRules rules =
            new StreamRules(new StreamSettings(Duration.ofHours(1), 10), ScratchLog.WINDOWS, Clock.systemUTC(), meters);
    private final CompletableFuture<Refusal> ending = new CompletableFuture<>();
    private final CompletableFuture<Void> workersFree = new CompletableFuture<>();
    private final Queue<Subscription> wanted = new ConcurrentLinkedQueue<>();
    private final DisposableServer server = HttpServer.create()
            .host("127.0.0.1")
            .childOption(ChannelOption.SO_SNDBUF, 4096)
            .handle(new ReactorHttpHandlerAdapter(router()))
            .bindNow();
    private final List<DataInputStream> streams = new ArrayList<>();

    @AfterEach
    void stop() throws IOException {
        workersFree.complete(null);
        for (DataInputStream stream : streams) {
            stream.close();
        }
        server.disposeNow();
    }

    @Test
    void replayAndLiveEventsComeOnceAndInOrderWhileTheLogGrows() throws IOException {
        log.append(1, 5000);
        DataInputStream stream = open(100);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(
                () -> LongStream.rangeClosed(5001, 5400).forEach(seq -> log.append(seq, seq)));

        List<Long> seqs = new ArrayList<>();
        List<Event> markers = new ArrayList<>();
        while (seqs.size() < 5300 || markers.isEmpty()) {
            Event event = next(stream);
            if (event.hasChange()) {
                seqs.add(event.getSeq());
            } else {
                assertThat(event.getResumeSeq()).isEqualTo(100 + seqs.size());
                markers.add(event);
            }
        }

        writer.join();
        assertThat(seqs).isEqualTo(LongStream.rangeClosed(101, 5400).boxed().toList());
        assertThat(markers).singleElement().matches(Event::getCaughtUp);
    }

    @Test
    void aColdReplayWaitsForAWorkerAndHoldsNoLiveStreamUp() throws IOException {
        log.append(1, 5000);
        occupyWorkers();
        DataInputStream cold = open(0);
        DataInputStream live = open(5000);

        assertThat(next(live).getCaughtUp()).isTrue();
        log.append(5001, 5001);
        assertThat(next(live).getSeq()).isEqualTo(5001);
        assertThat(cold.available()).isZero();

        workersFree.complete(null);
        assertThat(next(cold).getSeq()).isEqualTo(1);
    }

    @Test
    void whatComesDuringAReplayNeedsNoWorkerToCatchUpWith() throws IOException {
        log.append(1, 64);

        occupyWorkers();
        log.append(65, 65);

        DataInputStream stream = open(64, 64);

        assertThat(next(stream).getSeq()).isEqualTo(65);
        assertThat(next(stream).getCaughtUp()).isTrue();
    }

    @Test
    void nothingIsSentAfterARevocationThatComesDuringARead() throws IOException {
        log.append(1, 5000);
        occupyWorkers();
        DataInputStream stream = open(0);

        log.append(List.of(ScratchLog.event(5001).toBuilder()
                .setType("tokens.revoked")
                .setRevocation(
                        TokenRevocation.newBuilder().setMemberId("backend").setIncludesStaff(true))
                .build()));
        workersFree.complete(null);

        assertThat(ending.join().code()).isEqualTo(Code.UNAUTHENTICATED);
        assertThat(stream.read()).isEqualTo(-1);
    }

    @Test
    void aReaderThatRetentionOvertakesIsToldToResyncAndGoesOn() throws IOException {
        log.append(1, 5000);
        occupyWorkers();
        DataInputStream stream = open(0);

        log.trimBefore(4000);
        workersFree.complete(null);

        assertThat(next(stream))
                .extracting(Event::getResync, Event::getResumeSeq)
                .containsExactly(true, 5000L);
        assertThat(next(stream).getCaughtUp()).isTrue();
        log.append(5001, 5001);
        assertThat(next(stream).getSeq()).isEqualTo(5001);
    }

    @Test
    void aLiveReaderThatStopsReadingIsDropped() throws IOException {
        log.append(1, 1);
        assertThat(next(open(1)).getCaughtUp()).isTrue();

        log.append(2, 100_000);

        assertThat(ending.join()).hasMessageContaining("512 events behind");
        assertThat(rules.drops.count()).isEqualTo(1);
    }

    @Test
    void withNoRoomItWaitsAndThenLosesNothing() throws IOException {
        log.append(1, 1);
        DataInputStream stream = open(1);
        assertThat(next(stream).getCaughtUp()).isTrue();

        try (SharedBudget.Lease all = log.capacity.responses().lease(ScratchLog.TENANT)) {
            all.set(log.capacity.responses().capacity());
            log.append(2, 3);
            assertThat(next(open(3)).getCaughtUp()).isTrue();
            assertThat(stream.available()).isZero();
        }

        assertThat(List.of(next(stream).getSeq(), next(stream).getSeq())).containsExactly(2L, 3L);
    }

    private Router router() {
        Endpoint endpoint = Endpoint.get(
                "/",
                exchange -> OpenResponse.open(
                        exchange,
                        "application/proto",
                        reason -> {
                            ending.complete(reason);
                            return new byte[0];
                        },
                        response -> new Subscriber(wanted.remove(), response, rules).start()));
        return new Router(
                List.of(() -> List.of(endpoint)),
                new HttpSettings(List.of(), Duration.ofMinutes(1)),
                new Resources(log.capacity, new Connections(log.capacity), workers, Duration.ofMinutes(1)),
                meters);
    }

    private DataInputStream open(long afterSeq) throws IOException {
        return open(afterSeq, log.tenant().head());
    }

    /** Returns after the first heartbeat. */
    private DataInputStream open(long afterSeq, long viewSeq) throws IOException {
        ReaderView view = new ReaderView(ScratchLog.STAFF, View.getDefaultInstance());
        wanted.add(new Subscription(
                new Consistency.Position(log.tenant(), ScratchLog.EPOCH, viewSeq, view),
                new Selection(view, TypePatterns.ALL, true, "", ""),
                afterSeq,
                false,
                EnvelopedFormats.of(Encoding.BINARY),
                false,
                false));
        DataInputStream stream = new DataInputStream(
                URI.create("http://127.0.0.1:" + server.port() + "/").toURL().openStream());
        streams.add(stream);
        assertThat(next(stream).getResumeSeq()).isEqualTo(afterSeq);
        return stream;
    }

    private static Event next(DataInputStream stream) throws IOException {
        stream.skipNBytes(1);
        return Event.parseFrom(stream.readNBytes(stream.readInt()));
    }

    private void occupyWorkers() {
        for (int task = 0; task < 4 * Runtime.getRuntime().availableProcessors() + 8; task++) {
            var unused = workers.run("busy-" + task, workersFree::join).subscribe();
        }
    }
}
