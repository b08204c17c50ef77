package dev.tideline.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.tideline.client.FeedFilter;
import dev.tideline.client.TidelineClient;
import dev.tideline.v1.CreateTenantRequest;
import dev.tideline.v1.DeleteTenantRequest;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code publish}, {@code tail} and {@code call} as processes, in a locale that knows only ASCII. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClientCommandsIT {
    private record Outcome(int status, String out, String err) {}

    private final String tenant = TestServer.newTenantId();
    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void stopProcesses() {
        started.forEach(Process::destroyForcibly);
    }

    @Test
    void tailShowsAMessyFileAndNothingOfABadOne() throws Exception {
        Process tail = start("tail", "--types", "order.*");
        BufferedReader notes = tail.errorReader(UTF_8);
        assertThat(notes.readLine()).isEqualTo("Created the tenant " + tenant + ".");
        assertThat(notes.readLine()).startsWith("Following the feed");

        Outcome bad = run("{\"type\":\"order.lost\"}\n".repeat(1_500) + "{\"type\":\"Order\"}\n", "publish", "-");
        Outcome messy = run(
                "\uFEFF{\"type\":\"order.created\",\"objectIds\":[\"注文-🌊\"]}\r\n\r\n"
                        + "{\"type\":\"order.paid\",\"payload\":{\"total\":1.10}}",
                "publish",
                "-");

        assertThat(bad.status()).isEqualTo(1);
        assertThat(bad.err()).hasLineCount(1).contains("line 1501: type must", "published nothing");
        assertThat(messy.out()).startsWith("Published 2 events");
        assertThat(messy.err()).isEmpty();
        BufferedReader items = tail.inputReader(UTF_8);
        assertThat(items.readLine()).contains("\"order.created\"", "[\"注文-🌊\"]", "\"brand_id\":null");
        assertThat(items.readLine()).contains("\"order.paid\"").startsWith("{").endsWith("}");
    }

    @Test
    void standardInputIsNewUnlessItIsNamedAndTailsOutputCanBePublished() throws Exception {
        String opened = "{\"type\":\"door.opened\",\"object_ids\":[7],\"occurred_at\":\"2026-03-04T05:06:07Z\"}";
        run(opened, "publish", "-", "--name", "once");
        assertThat(run(opened, "publish", "-", "--name", "once").out()).contains("skipped 1 event");
        run(opened, "publish", "-");
        run(opened, "publish", "/dev/stdin");

        Outcome printed = run("", "tail", "--no-follow");
        assertThat(printed.status()).isZero();
        assertThat(printed.out()).hasLineCount(4);

        assertThat(run(printed.out(), "publish", "-").out()).startsWith("Published 3 events");
        assertThat(TestTenant.feed(staff(), "", FeedFilter.ofTypes("door.*")))
                .hasSize(6)
                .allMatch(item -> item.getOccurredAt().startsWith("2026")
                        && item.getData().getObjectIdsList().equals(List.of("7")));
    }

    @Test
    void followSendsFromAnOpenPipeAndWithoutItThereIsANote() throws Exception {
        staff().operate(CreateTenantRequest.getDefaultInstance());
        Process waiting = start("publish", "-");
        Process following = start("publish", "--follow", "-");
        try (BufferedWriter pipe = following.outputWriter(UTF_8)) {
            for (int sent = 1; sent <= 2; sent++) {
                pipe.write("{\"type\":\"door.opened\"}\n");
                pipe.flush();
                int expected = sent;
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> TestTenant.feed(staff(), "", FeedFilter.ofTypes("door.*"))
                                        .size()
                                == expected);
            }
            pipe.write("{\"type\":\"door.closed\"}\n{}\n{\"type\":\"door.lost\"}\n");
        }

        assertThat(following.waitFor()).isOne();
        assertThat(following.errorReader(UTF_8).readLine()).contains("line 4", "up to number 3 are published");
        assertThat(waiting.errorReader(UTF_8).readLine()).contains("--follow");
    }

    @Test
    void aDeletedTenantComesBackOnlyWhenAskedFor() throws Exception {
        staff().operate(CreateTenantRequest.getDefaultInstance());
        staff().operate(DeleteTenantRequest.newBuilder().setTenant(tenant).build());

        assertThat(List.of(run("", "tail"), run("{\"type\":\"a.b\"}", "publish", "-")))
                .allMatch(outcome -> outcome.status() == 1 && outcome.err().contains("was deleted"));
        assertThat(run("", "call", "CreateTenant").out()).isEqualTo("{\"seq\":\"1\"}\n");
    }

    @Test
    void callWritesAndReads() throws Exception {
        assertThat(run("{\"name\":\"Zoë\"}", "call", "CreateTenant", "-"))
                .isEqualTo(new Outcome(0, "{\"seq\":\"1\"}\n", ""));
        assertThat(run("", "call", "GetServerInfo")).isEqualTo(new Outcome(0, "{\"name\":\"Zoë\"}\n", ""));
    }

    private TidelineClient staff() {
        return new TidelineClient(
                URI.create(TestServer.shared().url()), () -> TestServer.token(tenant, "backend", true));
    }

    @CanIgnoreReturnValue
    private Outcome run(String input, String... arguments) throws Exception {
        Process process = start(arguments);
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(input.getBytes(UTF_8));
        }
        return new Outcome(
                process.waitFor(),
                new String(process.getInputStream().readAllBytes(), UTF_8),
                new String(process.getErrorStream().readAllBytes(), UTF_8));
    }

    private Process start(String... arguments) throws IOException {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of("--url", TestServer.shared().url(), "--tenant", tenant));
        ProcessBuilder command = TestServer.command(all);
        command.environment().put("LC_ALL", "C");
        command.environment().remove("TIDELINE_TOKEN");
        Process process = command.start();
        started.add(process);
        return process;
    }
}
