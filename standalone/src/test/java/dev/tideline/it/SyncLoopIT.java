package dev.tideline.it;

import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.note;
import static dev.tideline.it.TestTenant.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tideline.client.CursorStore;
import dev.tideline.client.ErrorCode;
import dev.tideline.client.FeedFilter;
import dev.tideline.client.FeedFollower;
import dev.tideline.client.FeedFollower.Bootstrap;
import dev.tideline.client.FeedItem;
import dev.tideline.client.Query;
import dev.tideline.client.TidelineClient;
import dev.tideline.client.TidelineException;
import dev.tideline.v1.DeleteRecordRequest;
import dev.tideline.v1.GetRecordsRequest;
import dev.tideline.v1.PutRecordRequest;
import dev.tideline.v1.Record;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A mirror that knows only the sync loop stays equal to what its reader may list. */
class SyncLoopIT {
    private static final int ROUNDS = 8;
    private static final int WRITERS = 3;
    private static final int WRITES_A_ROUND = 25;
    private static final int IDS = 40;

    private final TestServer server = new TestServer("--tideline.feed.keep-for=2s");
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Scope> scopes = new ArrayList<>();
    private final Map<String, Record> mirror = new ConcurrentHashMap<>();
    private final Set<Bootstrap> bootstraps = ConcurrentHashMap.newKeySet();
    private final CursorStore cursor = CursorStore.inMemory();
    private final Semaphore running = new Semaphore(1);
    private TestTenant tenant;
    private TidelineClient reader;

    private record Scope(String workspace, String brand, String member) {}

    @AfterEach
    void stop() {
        threads.shutdownNow();
        server.close();
    }

    @Test
    void theMirrorEqualsTheListingAfterEveryRound() throws Exception {
        tenant = new TestTenant(server.start());
        reader = tenant.addMember("reader");
        tenant.addMember("other");
        for (int count = 0; count < 2; count++) {
            String workspace = tenant.addWorkspace("workspace");
            scopes.add(new Scope(workspace, "", ""));
            scopes.add(new Scope("", tenant.addBrand(workspace, "one"), ""));
            scopes.add(new Scope("", tenant.addBrand(workspace, "two"), ""));
        }
        scopes.addAll(List.of(new Scope("", "", "reader"), new Scope("", "", "other"), new Scope("", "", "")));
        tenant.grant("reader", scopes.get(0).workspace(), "");
        write(0);

        Future<?> follower = threads.submit(this::follow);
        for (int round = 1; round <= ROUNDS; round++) {
            if (round == ROUNDS / 2) {
                follower.cancel(true);
                running.acquire();
                write(-1);
                await().atMost(Duration.ofSeconds(20))
                        .until(() -> tenant.hasExpired(cursor.load().orElseThrow()));
                running.release();
                follower = threads.submit(this::follow);
            }
            write(round);
            // A long poll moves the cursor only when it has something to show.
            tenant.publish(event("round.ended").setMemberId("reader"));
            Optional<String> head = Optional.of(tenant.headCursor());
            await().atMost(Duration.ofSeconds(20))
                    .pollInterval(Duration.ofMillis(10))
                    .until(cursor::load, head::equals);
            assertThat(mirror.values())
                    .as("round %d", round)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(records(reader));
        }
        assertThat(bootstraps).containsExactlyInAnyOrder(Bootstrap.values());
        assertThat(records(tenant.staff)).hasSizeGreaterThan(mirror.size());
    }

    private void follow() {
        running.acquireUninterruptibly();
        try {
            new FeedFollower(reader, FeedFilter.ALL, cursor)
                    .follow(this::bootstrap, items -> items.forEach(this::apply));
        } finally {
            running.release();
        }
    }

    private void bootstrap(Bootstrap reason) {
        bootstraps.add(reason);
        mirror.clear();
        records(reader).forEach(record -> mirror.put(record.getId(), record));
    }

    private void apply(FeedItem item) {
        String type = item.change().getType();
        if (type.startsWith("note.")) {
            refresh(item.change().getData().getObjectIdsList());
        } else if (type.equals("access.revoked")) {
            refresh(List.copyOf(mirror.keySet()));
        }
    }

    private void refresh(List<String> ids) {
        ids.forEach(mirror::remove);
        reader.read(
                        Query.GET_RECORDS,
                        GetRecordsRequest.newBuilder()
                                .setEntity("note")
                                .addAllIds(ids)
                                .build())
                .getRecordsList()
                .forEach(record -> mirror.put(record.getId(), record));
    }

    /** A grant's bootstrap would cover up a lost event, so the odd rounds have none. */
    private void write(int round) throws InterruptedException, ExecutionException {
        List<Callable<Object>> writers = IntStream.range(0, WRITERS)
                .mapToObj(writer -> new SplittableRandom(100L * round + writer))
                .map(random -> Executors.callable(() -> {
                    for (int count = 0; count < WRITES_A_ROUND; count++) {
                        writeOnce(random, round % 2 == 0);
                    }
                }))
                .toList();
        for (Future<Object> writer : threads.invokeAll(writers)) {
            writer.get();
        }
    }

    private void writeOnce(SplittableRandom random, boolean mayGrant) {
        String id = "n" + random.nextInt(IDS);
        Scope scope = scopes.get(random.nextInt(scopes.size()));
        boolean shared = !(scope.workspace() + scope.brand()).isEmpty();
        PutRecordRequest.Builder put = note(id, "v" + random.nextInt());
        int dice = random.nextInt(20);
        try {
            if (dice < 2 && shared && mayGrant) {
                tenant.grant("reader", scope.workspace(), scope.brand());
            } else if (dice == 2 && shared) {
                tenant.revoke("reader", scope.workspace(), scope.brand());
            } else if (dice < 7) {
                tenant.staff.operate(DeleteRecordRequest.newBuilder()
                        .setEntity("note")
                        .setId(id)
                        .build());
            } else if (dice < 15) {
                tenant.staff.operate(put.setWorkspaceId(scope.workspace())
                        .setBrandId(scope.brand())
                        .setMemberId(scope.member())
                        .setExpectedVersion(0)
                        .build());
            } else {
                tenant.staff.operate(put.build());
            }
        } catch (TidelineException refused) {
            assertThat(refused.code()).isIn(ErrorCode.NOT_FOUND, ErrorCode.ABORTED);
        }
    }
}
