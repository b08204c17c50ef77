package dev.tideline.it;

import static dev.tideline.it.TestTenant.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tideline.cli.Tideline;
import dev.tideline.client.ErrorCode;
import dev.tideline.client.EventHistory;
import dev.tideline.client.Projection;
import dev.tideline.client.Query;
import dev.tideline.client.RetryPolicy;
import dev.tideline.client.TidelineClient;
import dev.tideline.client.TidelineException;
import dev.tideline.example.Workshops;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.Condition;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.ListRecordsRequest;
import dev.tideline.v1.Match;
import dev.tideline.v1.PutRecordRequest;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.ReadEventsResponse;
import dev.tideline.v1.RemoveMemberRequest;
import dev.tideline.v1.StoredEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Appends, conditions and reads against a real broker, through the Java client and the guide's example. */
class HistoryIT {
    private static final Pattern BREAKER = Pattern.compile("conditions\\[(\\d+)]: the event at seq (\\d+) ");

    private final TestTenant tenant = new TestTenant(TestServer.shared());
    private final TidelineClient patient = tenant.staff.withRetries(RetryPolicy.DEFAULT);
    private final EventHistory history = new EventHistory(patient);

    /** {@code refusal} is empty for one that was accepted. */
    private record Attempt(AppendRequest request, long firstSeq, String refusal) {}

    @Test
    void everyAcceptedConditionHeldAndEveryRefusedOneDidNot() {
        List<Attempt> attempts = atOnce(16, seed -> race(new Random(seed))).stream()
                .flatMap(List::stream)
                .toList();

        // The topic is the witness, and not the index that judged.
        List<Envelope> log = new DataProbe(tenant.server)
                .events(tenant).stream()
                        .filter(event -> event.getOperation().equals("events.append"))
                        .toList();
        for (Attempt attempt : attempts) {
            if (attempt.refusal().isEmpty()) {
                attempt.request()
                        .getConditionsList()
                        .forEach(condition -> assertThat(log)
                                .noneMatch(event -> event.getSeq() < attempt.firstSeq() && breaks(event, condition)));
            } else {
                Matcher named = BREAKER.matcher(attempt.refusal());
                assertThat(named.find()).as(attempt.refusal()).isTrue();
                assertThat(log)
                        .anyMatch(event -> event.getSeq() == Long.parseLong(named.group(2))
                                && breaks(event, attempt.request().getConditions(Integer.parseInt(named.group(1)))));
            }
        }
        List<Attempt> accepted =
                attempts.stream().filter(attempt -> attempt.refusal().isEmpty()).toList();
        assertThat(accepted).hasSizeBetween(attempts.size() / 10, attempts.size() * 9 / 10);
        assertThat(log)
                .hasSize(accepted.stream()
                        .mapToInt(attempt -> attempt.request().getEventsCount())
                        .sum());
        assertThat(history.read(List.of()).map(StoredEvent::getSeq))
                .isEqualTo(log.stream().map(Envelope::getSeq).toList());
    }

    @Test
    void theExamplesRulesHoldWhenEveryoneAsksAtOnce() {
        Workshops school = new Workshops(patient);
        assertThat(atOnce(6, number -> succeeds(() -> school.open("w" + number % 3, 4))))
                .containsOnly(true, false)
                .filteredOn(opened -> opened)
                .hasSize(3);
        assertThat(atOnce(5, number -> succeeds(() -> school.register("p" + number, number % 2 == 0 ? "Kit" : "kit"))))
                .containsOnlyOnce(true);

        var unused = atOnce(30, number -> succeeds(() -> school.book("w" + number % 3, "p" + number / 3)));

        List<StoredEvent> booked = history.read(
                        List.of(Match.newBuilder().addTypes("seat.booked").build()))
                .toList();
        assertThat(booked.stream()
                        .collect(Collectors.groupingBy(event -> event.getObjectIds(0), Collectors.counting()))
                        .values())
                .containsExactly(4L, 4L, 4L);
        assertThat(booked.stream()
                        .collect(Collectors.groupingBy(event -> event.getObjectIds(1), Collectors.counting()))
                        .values())
                .allMatch(count -> count <= 2);
    }

    @Test
    void theExampleRunsAndTheGuideShowsIt() throws IOException {
        ProcessBuilder example = TestServer.command(List.of(tenant.server.url(), tenant.staffToken()));
        example.command().replaceAll(word -> word.equals(Tideline.class.getName()) ? Workshops.class.getName() : word);

        assertThat(example.redirectErrorStream(true).start().inputReader().lines())
                .satisfiesExactly(
                        line -> assertThat(line).endsWith("has no free seat"),
                        line -> assertThat(line).isEqualTo("{\"booked\":2}"));

        String source = Files.readString(Path.of("src/test/java/dev/tideline/example/Workshops.java"))
                .replaceAll("\\s+", "");
        assertThat(Pattern.compile("(?s)```java(.*?)```")
                        .matcher(Files.readString(Path.of("../docs/event-sourcing.md")))
                        .results())
                .isNotEmpty()
                .allMatch(shown -> source.contains(shown.group(1).replaceAll("\\s+", "")));
    }

    @Test
    void projectionsThatRaceAndFailCountEachEventOnce() {
        for (int batch = 0; batch < 3; batch++) {
            tenant.staff.operate(AppendRequest.newBuilder()
                    .addAllEvents(IntStream.range(0, 500)
                            .mapToObj(number -> event("seat.booked")
                                    .addObjectIds("w" + number % 125)
                                    .build())
                            .toList())
                    .build());
        }
        Projection failing = new Projection(patient, "attendance", List.of(), (event, records) -> {
            records.put("attendance", "w0", "{\"booked\":99}");
            throw new IllegalStateException("it dies");
        });
        assertThatThrownBy(failing::catchUp).hasMessage("it dies");

        var unused = atOnce(3, number -> succeeds(new Workshops(patient).attendance()::catchUp));

        assertThat(patient.read(
                                Query.LIST_RECORDS,
                                ListRecordsRequest.newBuilder()
                                        .setEntity("attendance")
                                        .build())
                        .getRecordsList())
                .hasSize(125)
                .allMatch(record -> record.getFields().equals("{\"booked\":12}"));
    }

    @Test
    void aRecordThatIsDeletedAndPutAgainInOnePageTakesItsNewScopeInEveryCopy() {
        tenant.addMember("ann");
        for (String type : List.of("to.ann", "to.nobody", "to.staff", "to.nobody", "to.staff")) {
            tenant.staff.operate(
                    AppendRequest.newBuilder().addEvents(event(type)).build());
        }
        Projection moving = new Projection(patient, "moving", List.of(), (event, records) -> {
            if (event.getType().equals("to.nobody")) {
                records.delete("note", "n");
            } else {
                records.put(TestTenant.note("n", event.getType())
                        .setMemberId(event.getType().equals("to.ann") ? "ann" : "")
                        .build());
            }
        });
        tenant.staff.operate(TestTenant.note("n", "old").setMemberId("ann").build());

        assertThat(atOnce(4, number -> succeeds(moving::catchUp))).containsOnly(true);

        assertThat(TestTenant.records(tenant.staff))
                .filteredOn(record -> record.getId().equals("n"))
                .map(record -> record.getMemberId() + record.getFields())
                .containsExactly(TestTenant.json("to.staff"));
    }

    @Test
    void aMembersRecordIsNotTakenForStaffsCheckpoint() {
        tenant.addMember("ann")
                .operate(PutRecordRequest.newBuilder()
                        .setEntity("checkpoint")
                        .setId("attendance")
                        .setMemberId("ann")
                        .setFields("{\"seq\":\"2\"}")
                        .build());

        assertThatThrownBy(new Workshops(patient).attendance()::catchUp).hasMessageContaining("in another scope");
    }

    @Test
    void aMembersProjectionFollowsAndReplacesAndDeletesItsRecords() throws InterruptedException {
        TidelineClient ann = tenant.addMember("ann");
        Thread following = new Thread(new Projection(ann, "latest", List.of(), (event, records) -> {
            if (event.getPayload().isEmpty()) {
                records.delete("latest", "one");
            } else {
                records.put(PutRecordRequest.newBuilder()
                        .setEntity("latest")
                        .setId("one")
                        .setMemberId("ann")
                        .setFields(event.getPayload())
                        .build());
            }
        })::follow);
        following.start();

        for (String payload : List.of("{\"a\":{\"b\":1},\"c\":2}", "{\"a\":{\"d\":3}}", "")) {
            tenant.staff.operate(AppendRequest.newBuilder()
                    .addEvents(event("a.b").setMemberId("ann").setPayload(payload))
                    .build());
            await().until(
                            () -> TestTenant.records(ann).stream()
                                    .filter(record -> record.getEntity().equals("latest"))
                                    .map(record -> record.getFields())
                                    .collect(Collectors.joining()),
                            payload::equals);
        }

        following.interrupt();
        following.join();
    }

    @Test
    void aWaitingReadEndsWithItsCallersAccess() {
        TidelineClient ann = tenant.addMember("ann");
        CompletableFuture<ReadEventsResponse> waiting = CompletableFuture.supplyAsync(
                () -> ann.read(
                        Query.READ_EVENTS,
                        ReadEventsRequest.newBuilder().setWaitSeconds(30).build()),
                task -> new Thread(task).start());
        tenant.staff.operate(AppendRequest.newBuilder().addEvents(event("a.b")).build());
        await().during(Duration.ofMillis(200)).until(() -> !waiting.isDone());

        tenant.staff.operate(RemoveMemberRequest.newBuilder().setId("ann").build());

        assertThat(waiting)
                .failsWithin(Duration.ofSeconds(20))
                .withThrowableThat()
                .withMessageContaining("not a member");
    }

    @Test
    void metadataInAnyOrderIsTheSameRequestAndComesBackAsAnObject() {
        List<String> answers = Stream.of("\"a\":\"\",\"\\n\":\"2\"", "\"\\n\":\"2\",\"a\":\"\"")
                .map(metadata -> TestTenant.send(tenant.post(
                                        "OperationService/Append",
                                        "{\"events\":[{\"type\":\"a.b\",\"metadata\":{" + metadata + "}}]}")
                                .header("Idempotency-Key", "k"))
                        .join()
                        .body())
                .toList();

        assertThat(answers).containsOnly("{\"seq\":\"2\",\"firstSeq\":\"2\"}");
        assertThat(TestTenant.send(tenant.post("ServerService/ReadEvents", "{}"))
                        .join()
                        .body())
                .contains("\"metadata\":{\"a\":\"\",\"\\n\":\"2\"}}");
        assertThat(new DataProbe(tenant.server).events(tenant).get(1).getMetadataMap())
                .isEqualTo(Map.of("a", "", "\n", "2"));
    }

    @Test
    void whatTheCommandLinePrintsItCanAppendAgain(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(
                directory.resolve("events"),
                IntStream.range(0, 1500)
                        .mapToObj(number ->
                                "{\"type\":\"a.b\",\"object_ids\":[\"o" + number % 2 + "\"" + ",\"x\"".repeat(19)
                                        + "],\"metadata\":{\"Type\":\"t\",\"payload\":\"p\"},\"payload\":{\"n\": "
                                        + number + ".10}}\n")
                        .collect(Collectors.joining()));
        assertThat(command(tenant, "publish", "--append", file.toString()))
                .singleElement()
                .asString()
                .startsWith("Appended 1,500 events");
        assertThat(command(tenant, "history", "--object", "o1", "--newest-first", "--limit", "1"))
                .singleElement()
                .asString()
                .endsWith("\"metadata\":{\"Type\":\"t\",\"payload\":\"p\"},\"payload\":{\"n\": 1499.10}}");

        TestTenant copy = new TestTenant(tenant.server);
        Files.write(file, command(tenant, "history"));
        var unused = command(copy, "publish", "--append", file.toString());

        assertThat(new EventHistory(copy.staff).read(List.of()).map(HistoryIT::asSent))
                .hasSize(1500)
                .isEqualTo(history.read(List.of()).map(HistoryIT::asSent).toList());
    }

    private static StoredEvent asSent(StoredEvent event) {
        return event.toBuilder().clearId().clearAtMs().clearRequestId().build();
    }

    private static List<String> command(TestTenant tenant, String... words) throws IOException {
        ProcessBuilder command = TestServer.command(
                Stream.concat(Stream.of(words), Stream.of("--url", tenant.server.url(), "--tenant", tenant.id))
                        .toList());
        return command.redirectErrorStream(true).start().inputReader().lines().toList();
    }

    private List<Attempt> race(Random random) {
        List<Attempt> attempts = new ArrayList<>();
        for (int round = 0; round < 25; round++) {
            long head = TestTenant.state(tenant.staff).getSeq();
            AppendRequest.Builder request = AppendRequest.newBuilder();
            for (int left = 1 + random.nextInt(2); left > 0; left--) {
                request.addEvents(event("kind" + random.nextInt(2) + ".done")
                        .addObjectIds("o" + random.nextInt(8))
                        .addObjectIds("o" + random.nextInt(8)));
                Condition.Builder condition =
                        request.addConditionsBuilder().setAfterSeq(Math.max(0, head - random.nextInt(3)));
                for (int matches = 1 + random.nextInt(2); matches > 0; matches--) {
                    condition
                            .addMatchesBuilder()
                            .addAllTypes(random.nextBoolean() ? List.of("kind0.*") : List.of())
                            .addAllObjectIds(random.ints(1 + random.nextInt(2), 0, 8)
                                    .mapToObj(number -> "o" + number)
                                    .toList());
                }
            }
            try {
                attempts.add(new Attempt(
                        request.build(), tenant.staff.operate(request.build()).getFirstSeq(), ""));
            } catch (TidelineException e) {
                assertThat(e.code()).isEqualTo(ErrorCode.ABORTED);
                attempts.add(new Attempt(request.build(), 0, e.reason()));
            }
        }
        return attempts;
    }

    private static boolean breaks(Envelope event, Condition condition) {
        return event.getSeq() > condition.getAfterSeq()
                && condition.getMatchesList().stream()
                        .anyMatch(match -> event.getObjectIdsList().containsAll(match.getObjectIdsList())
                                && (match.getTypesCount() == 0
                                        || event.getType().startsWith("kind0.")));
    }

    private static boolean succeeds(Runnable command) {
        try {
            command.run();
            return true;
        } catch (IllegalStateException refusal) {
            return false;
        } catch (TidelineException e) {
            assertThat(e.code()).isEqualTo(ErrorCode.ABORTED);
            return false;
        }
    }

    private static <T> List<T> atOnce(int count, IntFunction<T> task) {
        return IntStream.range(0, count)
                .mapToObj(number ->
                        CompletableFuture.supplyAsync(() -> task.apply(number), work -> new Thread(work).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }
}
