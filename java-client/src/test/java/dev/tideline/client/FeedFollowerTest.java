package dev.tideline.client;

import static dev.tideline.client.ScriptedServer.error;
import static dev.tideline.client.ScriptedServer.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class FeedFollowerTest {
    @RegisterExtension
    final ScriptedServer server = new ScriptedServer();

    private final List<String> calls = new ArrayList<>();

    @Test
    void takesTheCursorBeforeEachBootstrap(@TempDir Path directory) {
        Path file = directory.resolve("cursor");
        server.answers(
                page("c1"),
                error(503, "unavailable", "restarting"),
                page("c2", "a.b"),
                json(200, "{\"items\":[],\"next_cursor\":null,\"has_more\":false,\"cursor_expired\":true}"),
                page("c9"));

        followToTheEnd(server.client(), FeedFilter.ALL, CursorStore.inFile(file));

        assertThat(calls).containsExactly("FIRST_RUN after 1", "a.b", "CURSOR_EXPIRED after 5");
        assertThat(server.requests.stream().map(request -> request.target().replace("/v1/events?limit=200&", "")))
                .containsExactly(
                        "from_now=true",
                        "after=c1&wait=25",
                        "after=c1&wait=25",
                        "after=c2&wait=25",
                        "from_now=true",
                        "after=c9&wait=25");
        assertThat(CursorStore.inFile(file).load()).contains("c9");
    }

    @Test
    void seesAGrantThroughATypeFilter() {
        server.answers(page("c2", "a.b", "access.granted"), page("c2"));

        followToTheEnd(server.client(), FeedFilter.ofTypes("a.*"), CursorStore.startingAfter("c1"));

        assertThat(server.requests.get(0).target()).contains("types=a.*%2C", "access.granted");
        assertThat(calls).containsExactly("a.b", "ACCESS_GRANTED after 2");
    }

    @Test
    void oneBootstrapServesEverySignBeforeIt() {
        server.answers(
                page("c2", "brand.deleted"),
                page("c3"),
                page("c3", "access.revoked"),
                page("c4", "access.revoked"),
                page("c4"));

        followToTheEnd(server.client(), FeedFilter.ofTypes("a.*"), CursorStore.startingAfter("c1"));

        assertThat(calls).containsExactly("SCOPE_DELETED after 2", "ACCESS_REVOKED after 5");
    }

    @Test
    void aFullListOfTypesIsAppliedHere() {
        server.answers(page("c2", "a.b7", "c.d"));

        followToTheEnd(
                server.client(),
                FeedFilter.ofTypes(IntStream.range(0, 49)
                        .mapToObj(number -> "a.b" + number)
                        .toArray(String[]::new)),
                CursorStore.startingAfter("c1"));

        assertThat(server.requests.get(0).target()).doesNotContain("types");
        assertThat(calls).containsExactly("a.b7");
    }

    @Test
    void seesAGrantThroughAWorkspaceFilter() {
        server.answers(page("c2"), page("c3", "access.granted"), page("c4"), page("c3", "access.granted"), page("c4"));

        followToTheEnd(server.client(), FeedFilter.ALL.inWorkspace("w"), CursorStore.startingAfter("c1"));

        assertThat(calls).containsExactly("ACCESS_GRANTED after 5");
    }

    @Test
    void staffDoNotBootstrapForOthersGrants() {
        String claims = Base64.getUrlEncoder().encodeToString("{\"plane\":\"staff\"}".getBytes(UTF_8));
        server.answers(page("c2", "access.granted"));

        followToTheEnd(server.client(() -> "h." + claims + ".s"), FeedFilter.ALL, CursorStore.startingAfter("c1"));

        assertThat(calls).containsExactly("access.granted");
    }

    @Test
    void aFailedHandlerLeavesTheCursor() {
        CursorStore cursors = CursorStore.startingAfter("c1");
        server.answers(page("c2", "a.b"));

        assertThatThrownBy(
                        () -> new FeedFollower(server.client(), FeedFilter.ALL, cursors).follow(reason -> {}, items -> {
                            throw new IllegalStateException("disk full");
                        }))
                .hasMessage("disk full");
        assertThat(cursors.load()).contains("c1");
    }

    private void followToTheEnd(TidelineClient client, FeedFilter filter, CursorStore cursors) {
        assertThatThrownBy(() -> new FeedFollower(client, filter, cursors)
                        .follow(
                                reason -> calls.add(reason + " after " + server.requests.size()),
                                items -> items.forEach(
                                        item -> calls.add(item.change().getType()))))
                .hasMessageContaining("end of script");
    }

    private static HttpHandler page(String cursor, String... types) {
        String items = Arrays.stream(types)
                .map(type -> "{\"id\":\"" + cursor + "\",\"type\":\"" + type + "\"}")
                .collect(joining(","));
        return json(200, "{\"items\":[" + items + "],\"next_cursor\":\"" + cursor + "\"}");
    }
}
