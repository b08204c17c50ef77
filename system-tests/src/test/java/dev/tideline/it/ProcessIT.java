package dev.tideline.it;

import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.feed;
import static dev.tideline.it.TestTenant.say;
import static dev.tideline.it.TestTenant.send;
import static dev.tideline.it.TestTenant.seqs;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tideline.client.FeedFilter;
import dev.tideline.client.FeedItem;
import dev.tideline.client.FeedRequest;
import dev.tideline.client.RetryPolicy;
import dev.tideline.client.TidelineClient;
import dev.tideline.standalone.DataDirectory;
import dev.tideline.v1.Change;
import dev.tideline.v1.PublishRequest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** {@code tideline up} as an operator meets it: a process that is killed, stopped and started wrongly. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ProcessIT {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int WRITERS = 4;
    private static final int BATCH = 5;
    private static final int MOST_BATCHES = 5_000;

    /** Kafka's clients and its broker print their settings at INFO. */
    private final TestServer server = new TestServer(
            "--logging.level.root=INFO",
            "--logging.level.dev.tideline=TRACE",
            "--logging.level.org.springframework.boot=DEBUG");

    private TestTenant tenant;

    @TempDir
    Path scratch;

    @BeforeAll
    void start() throws IOException {
        tenant = new TestTenant(server.startProcess());
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    @Order(1)
    void killedUnderLoadItKeepsEveryAcknowledgedBatchOnceAndWhole() throws Exception {
        TidelineClient retrying = tenant.staff.withRetries(RetryPolicy.DEFAULT.givingUpAfter(PATIENCE.multipliedBy(2)));
        Map<String, Long> firstSeqs = new ConcurrentHashMap<>();
        AtomicInteger batches = new AtomicInteger();
        AtomicBoolean writing = new AtomicBoolean(true);
        ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
        List<CompletableFuture<Void>> writers = Stream.generate(() -> CompletableFuture.runAsync(
                        () -> {
                            while (writing.get() && batches.get() < MOST_BATCHES) {
                                String name = "batch-" + batches.incrementAndGet();
                                firstSeqs.put(
                                        name,
                                        retrying.operate(batch(name), name).getFirstSeq());
                            }
                        },
                        threads))
                .limit(WRITERS)
                .toList();
        threads.shutdown();
        List<Change> shownBefore;
        try {
            await().atMost(PATIENCE).until(() -> firstSeqs.size() > 40);
            shownBefore = tenant.staff.read(FeedRequest.before("", FeedFilter.ofTypes("load.*"))).items().stream()
                    .map(FeedItem::change)
                    .toList();
            server.kill();
            int acknowledged = firstSeqs.size();
            server.startProcess();
            await().atMost(PATIENCE).until(() -> firstSeqs.size() > acknowledged + 20);
        } finally {
            writing.set(false);
        }
        writers.forEach(CompletableFuture::join);

        Map<Long, String> expected = new TreeMap<>();
        firstSeqs.forEach((name, first) -> seqs(first, first + BATCH - 1).forEach(seq -> expected.put(seq, name)));
        List<Change> feed = feed(tenant.staff, "", FeedFilter.ofTypes("load.*"));
        assertThat(feed).extracting(TestTenant::seqOf).isEqualTo(seqs(2, 1L + (long) BATCH * firstSeqs.size()));
        assertThat(feed)
                .extracting(item -> item.getData().getObjectIds(0))
                .containsExactlyElementsOf(expected.values());
        assertThat(feed).containsAll(shownBefore);
        assertThat(tenant.staff.operate(batch("batch-1"), "batch-1").getFirstSeq())
                .isEqualTo(firstSeqs.get("batch-1"));
    }

    @Test
    @Order(2)
    void aLockedDirectoryOrAPortInUseIsOneLine() throws Exception {
        String port = Integer.toString(URI.create(server.url()).getPort());

        assertThat(refusal(server.data().root(), "--port=0")).contains("is in use by a running Tideline");
        assertThat(refusal(scratch.resolve("data"), "--port=" + port)).contains(port, "--port");
    }

    @Test
    @Order(3)
    void sigtermEndsOpenReadsAndLeavesALogWithNoSecrets() throws IOException {
        TidelineClient ann = tenant.addMember("ann");
        String token = tenant.token("ann");
        String text = say(tenant.client(token), tenant.addChannel("general"), "words for the channel alone")
                .getText();
        assertThatThrownBy(() -> say(ann, "nowhere", text)).hasMessageStartingWith("not_found");
        assertThat(send(tenant.post("OperationService/SendMessage", "{\"text\":\"" + text)
                                .header("X-Request-Id", "cut-short"))
                        .join()
                        .statusCode())
                .isEqualTo(400);
        assertThat(tenant.get(token + "x", "/v1/events").statusCode()).isEqualTo(401);
        try (RawStream stream = tenant.follow(token)) {
            CompletableFuture<HttpResponse<String>> poll = tenant.longPoll(token);

            assertThat(CompletableFuture.runAsync(server::stop)).succeedsWithin(Duration.ofSeconds(10));

            stream.assertEndsWith("unavailable");
            assertThat(poll.join().statusCode()).isEqualTo(503);
        }
        String log = Files.readString(server.data().logFile());
        assertThat(List.of("request_id=cut-short", "sasl.jaas.config = [hidden]"))
                .allMatch(log::contains);
        assertThat(List.of(
                        text,
                        token.substring(token.lastIndexOf('.')),
                        TestServer.SECRET,
                        server.data().readerPassword(),
                        DataDirectory.secretIn(server.data().root().resolve("kafka-admin-password"))))
                .noneMatch(log::contains);
    }

    @Test
    @Order(4)
    void aChangedPartitionCountIsOneLine() throws Exception {
        server.stop();

        assertThat(refusal(server.data().root(), "--port=0", "--tideline.log.partitions=2"))
                .contains("tideline.log.partitions", "cannot change");
    }

    @Test
    void aBadSettingIsOneLine() throws Exception {
        Path data = scratch.resolve("data");

        assertThat(refusal(data, "--port=0", "--tideline.auth.secret=too-short"))
                .contains("32 or more")
                .doesNotContain("too-short");
        assertThat(refusal(data, "--port=0", "--tideline.feed.keep-four=1d"))
                .contains("--tideline.feed.keep-four is not a setting");
        assertThat(refusal(data, "--port=0", "--tideline.feed.keep-for=365"))
                .contains("keep-for is 365, which needs a unit");
        assertThat(refusal(data, "--port=0", "--tideline.log.segment-bytes=1MB"))
                .contains("at least 8MB");
    }

    /** All that an {@code up} which must fail has printed. */
    private String refusal(Path data, String... arguments) throws IOException, InterruptedException {
        Path output = scratch.resolve("output");
        Process up = TestServer.command(
                        Stream.concat(Stream.of("up", "--data=" + data, "--kafka-port=0"), Stream.of(arguments))
                                .toList())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(up.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
            assertThat(up.exitValue()).isEqualTo(1);
        } finally {
            up.destroyForcibly();
        }
        assertThat(output).content(UTF_8).hasLineCount(1).doesNotContain("Exception");
        return Files.readString(output);
    }

    private static PublishRequest batch(String name) {
        return PublishRequest.newBuilder()
                .addAllEvents(Collections.nCopies(
                        BATCH, event("load.made").addObjectIds(name).build()))
                .build();
    }
}
