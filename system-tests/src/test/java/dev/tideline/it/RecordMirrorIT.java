package dev.tideline.it;

import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.note;
import static dev.tideline.it.TestTenant.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tideline.client.CursorStore;
import dev.tideline.client.ErrorCode;
import dev.tideline.client.MemoryRecordCopy;
import dev.tideline.client.RecordMirror;
import dev.tideline.client.TidelineClient;
import dev.tideline.client.TidelineException;
import dev.tideline.v1.AddMemberRequest;
import dev.tideline.v1.DeleteBrandRequest;
import dev.tideline.v1.DeleteRecordRequest;
import dev.tideline.v1.DeleteTenantRequest;
import dev.tideline.v1.DeleteWorkspaceRequest;
import dev.tideline.v1.EraseMemberRequest;
import dev.tideline.v1.GrantRequest;
import dev.tideline.v1.ListRecordsRequest;
import dev.tideline.v1.PublishRequest;
import dev.tideline.v1.PutRecordRequest;
import dev.tideline.v1.Record;
import dev.tideline.v1.RemoveMemberRequest;
import dev.tideline.v1.RevokeRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Mirrors stay equal to ListRecords through seeded changes of records, scopes and access. */
class RecordMirrorIT {
    private static final int ROUNDS = 25;
    private static final int WRITERS = 2;
    private static final int WRITES_A_ROUND = 8;
    private static final int IDS = 25;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Scope> scopes = new CopyOnWriteArrayList<>();
    private final Set<String> done = ConcurrentHashMap.newKeySet();

    private TestTenant tenant;
    private TidelineClient reader;

    private record Scope(String workspace, String brand, String member) {}

    private record Mirror(TidelineClient client, ListRecordsRequest wanted, MemoryRecordCopy copy, CursorStore cursor) {
        Mirror(TidelineClient client, ListRecordsRequest.Builder wanted) {
            this(client, wanted.setLimit(4).build(), new MemoryRecordCopy(), CursorStore.inMemory());
        }

        /** Each is a new start from the saved cursor. */
        RecordMirror start() {
            return new RecordMirror(client, wanted, copy, cursor);
        }

        void catchUp() {
            refusedOr(() -> start().catchUp(), ErrorCode.PERMISSION_DENIED);
        }

        void assertEqualsTheListing() {
            List<Record> listed = new ArrayList<>();
            refusedOr(() -> listed.addAll(records(client, wanted)), ErrorCode.PERMISSION_DENIED, ErrorCode.NOT_FOUND);
            assertThat(copy.all()).as("%s", wanted).containsExactlyInAnyOrderElementsOf(listed);
        }
    }

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void everyMirrorEqualsItsListingAfterEveryRound(long seed) throws Exception {
        found(TestServer.shared());
        String workspace = scopes.get(0).workspace();
        List<Mirror> mirrors = List.of(
                new Mirror(reader, ListRecordsRequest.newBuilder()),
                new Mirror(reader, ListRecordsRequest.newBuilder().setEntity("note")),
                new Mirror(reader, ListRecordsRequest.newBuilder().setWorkspaceId(workspace.toUpperCase(Locale.ROOT))),
                new Mirror(
                        reader,
                        ListRecordsRequest.newBuilder().setBrandId(scopes.get(1).brand())),
                new Mirror(tenant.staff, ListRecordsRequest.newBuilder().setEntity("note")),
                new Mirror(tenant.staff, ListRecordsRequest.newBuilder().setWorkspaceId(workspace)));
        Set<Mirror> filled = new HashSet<>();

        for (int round = 0; round < ROUNDS; round++) {
            List<Future<?>> work = new ArrayList<>();
            for (int writer = 0; writer < WRITERS; writer++) {
                SplittableRandom random = new SplittableRandom(10_000 * seed + 10L * round + writer);
                work.add(threads.submit(() -> IntStream.range(0, WRITES_A_ROUND)
                        .forEach(count -> refusedOr(
                                () -> write(random),
                                ErrorCode.NOT_FOUND,
                                ErrorCode.ABORTED,
                                ErrorCode.ALREADY_EXISTS))));
            }
            mirrors.forEach(Mirror::catchUp);
            for (Future<?> writer : work) {
                writer.get();
            }
            for (Mirror mirror : mirrors) {
                mirror.catchUp();
                mirror.assertEqualsTheListing();
                if (!mirror.copy().all().isEmpty()) {
                    filled.add(mirror);
                }
            }
        }

        assertThat(filled).hasSameSizeAs(mirrors);
        assertThat(done)
                .containsExactlyInAnyOrder(
                        "Grant",
                        "Revoke",
                        "DeleteBrand",
                        "DeleteWorkspace",
                        "RemoveMember",
                        "EraseMember",
                        "AddMember",
                        "Publish",
                        "DeleteRecord",
                        "PutRecord");
    }

    @Test
    void aCopyIsEmptiedWhenItsTenantHasBeenReplaced() {
        found(TestServer.shared());
        tenant.staff.operate(note("own", "").setMemberId("reader").build());
        Mirror mirror = new Mirror(reader, ListRecordsRequest.newBuilder());
        mirror.catchUp();
        assertThat(mirror.copy().all()).hasSize(1);
        tenant.deleteAndCreateAgain();

        assertThatThrownBy(mirror.start()::catchUp).hasMessageStartingWith("unauthenticated");
        assertThat(mirror.copy().all()).isEmpty();
    }

    @Test
    void aPageMayNameMoreThanOneReadTakes() {
        found(TestServer.shared());
        Mirror mirror = new Mirror(tenant.staff, ListRecordsRequest.newBuilder().setEntity("note"));
        mirror.catchUp();
        IntStream.range(0, 70)
                .parallel()
                .forEach(number -> tenant.staff.operate(
                        note("large" + number, "x".repeat(250_000)).build()));
        for (String prefix : List.of("a", "b")) {
            tenant.publish(event("note.updated")
                    .addAllObjectIds(IntStream.range(0, 1000)
                            .mapToObj(number -> prefix + number)
                            .toList()));
        }

        mirror.catchUp();

        assertThat(mirror.copy().all().size()).isEqualTo(70);
    }

    @Test
    void aFollowingMirrorOutlivesItsCursorAndEndsEmptyWithItsTenant() {
        try (TestServer server = new TestServer("--tideline.feed.keep-for=2s").start()) {
            found(server);
            Mirror mirror = new Mirror(reader, ListRecordsRequest.newBuilder());
            mirror.catchUp();
            tenant.staff.operate(note("missed", "").setMemberId("reader").build());
            await().atMost(PATIENCE)
                    .until(() -> tenant.hasExpired(mirror.cursor().load().orElseThrow()));

            Future<?> following = threads.submit(mirror.start()::follow);
            await().atMost(PATIENCE)
                    .until(() -> mirror.copy().get("note", "missed").isPresent());
            tenant.staff.operate(note("live", "").setMemberId("reader").build());
            await().atMost(PATIENCE).until(() -> mirror.copy().all().size() == 2);
            tenant.staff.operate(
                    DeleteTenantRequest.newBuilder().setTenant(tenant.id).build());

            assertThat(following).failsWithin(PATIENCE).withThrowableThat().withMessageContaining("was deleted");
            assertThat(mirror.copy().all()).isEmpty();
        }
    }

    private void found(TestServer server) {
        tenant = new TestTenant(server);
        reader = tenant.addMember("reader");
        tenant.addMember("other");
        addWorkspace();
        addWorkspace();
        scopes.addAll(List.of(new Scope("", "", "reader"), new Scope("", "", "other"), new Scope("", "", "")));
        tenant.grant("reader", scopes.get(0).workspace(), "");
    }

    private void addWorkspace() {
        String workspace = tenant.addWorkspace("workspace");
        scopes.addAll(List.of(
                new Scope(workspace, "", ""),
                new Scope("", tenant.addBrand(workspace, "one"), ""),
                new Scope("", tenant.addBrand(workspace, "two"), "")));
    }

    private void write(SplittableRandom random) {
        String entity = random.nextInt(5) == 0 ? "task" : "note";
        String id = "n" + random.nextInt(IDS);
        int place = random.nextInt(3) == 0 ? random.nextInt(3) : random.nextInt(scopes.size());
        Scope scope = scopes.get(place);
        String member = random.nextBoolean() ? "reader" : "other";
        boolean shared = scope.member().isEmpty() && !(scope.workspace() + scope.brand()).isEmpty();
        PutRecordRequest.Builder put = note(id, "v" + random.nextInt()).setEntity(entity);
        int dice = random.nextInt(100);
        com.google.protobuf.Message.Builder request;
        if (dice < 10 && shared) {
            request = GrantRequest.newBuilder()
                    .setMemberId("reader")
                    .setWorkspaceId(scope.workspace())
                    .setBrandId(scope.brand());
        } else if (dice < 15 && shared) {
            request = RevokeRequest.newBuilder()
                    .setMemberId("reader")
                    .setWorkspaceId(scope.workspace())
                    .setBrandId(scope.brand());
        } else if (dice < 22 && shared && place > 1) {
            request = scope.brand().isEmpty()
                    ? DeleteWorkspaceRequest.newBuilder().setId(scope.workspace())
                    : DeleteBrandRequest.newBuilder().setId(scope.brand());
            addWorkspace();
        } else if (dice >= 22 && dice < 26) {
            request = dice < 24
                    ? RemoveMemberRequest.newBuilder().setId(member)
                    : EraseMemberRequest.newBuilder().setId(member);
        } else if (dice >= 26 && dice < 42) {
            request = AddMemberRequest.newBuilder().setId(member);
        } else if (dice >= 42 && dice < 47) {
            request = PublishRequest.newBuilder()
                    .addEvents(event(entity + ".deleted")
                            .addObjectIds(id)
                            .setWorkspaceId(scope.workspace())
                            .setBrandId(scope.brand()));
        } else if (dice >= 47 && dice < 60) {
            request = DeleteRecordRequest.newBuilder().setEntity(entity).setId(id);
        } else {
            request = dice < 88
                    ? put.setWorkspaceId(scope.workspace())
                            .setBrandId(scope.brand())
                            .setMemberId(scope.member())
                            .setExpectedVersion(0)
                    : put;
        }
        tenant.staff.operate(request.build());
        done.add(request.getDescriptorForType().getName().replace("Request", ""));
    }

    private static void refusedOr(Runnable call, ErrorCode... expected) {
        try {
            call.run();
        } catch (TidelineException refusal) {
            assertThat(refusal.code()).as("%s", refusal).isIn((Object[]) expected);
        }
    }
}
