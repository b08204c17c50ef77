package dev.tideline.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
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
        assertThat(bad.err()).hasLineCount(1).contains("line 1501: type must be", "published nothing");
        assertThat(messy.out()).startsWith("Published 2 events");
        assertThat(messy.err()).isEmpty();
        BufferedReader items = tail.inputReader(UTF_8);
        assertThat(items.readLine()).contains("\"order.created\"", "[\"注文-🌊\"]", "\"brand_id\":null");
        assertThat(items.readLine()).contains("\"order.paid\"").startsWith("{").endsWith("}");
    }

    @Test
    void callWritesAndReads() throws Exception {
        assertThat(run("{\"name\":\"Zoë\"}", "call", "CreateTenant", "-"))
                .isEqualTo(new Outcome(0, "{\"seq\":\"1\"}\n", ""));
        assertThat(run("", "call", "GetServerInfo")).isEqualTo(new Outcome(0, "{\"name\":\"Zoë\"}\n", ""));
    }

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
