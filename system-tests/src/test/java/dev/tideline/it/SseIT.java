package dev.tideline.it;

import static dev.tideline.it.PlainCaller.json;
import static dev.tideline.it.PlainCaller.ok;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.event.EventId;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SseIT {
    private static final String OTHER_EPOCH = "0000000000000000-000000000001";

    private final PlainCaller staff = PlainCaller.staffOfNewTenant(TestServer.shared());
    private final PlainCaller ada = staff.addMember("ada");
    private final PlainCaller anonymous = staff.withToken("");
    private final List<Stream<String>> open = new ArrayList<>();

    private record Frame(String name, String id, JsonNode data) {
        long seq() {
            return EventId.parse("id", id).seq();
        }
    }

    private record Frames(Iterator<String> lines) {
        Frame next() {
            String name = "";
            String id = "";
            JsonNode data = null;
            for (String line = lines.next(); !line.isEmpty(); line = lines.next()) {
                String[] field = line.split(": ", 2);
                switch (field[0]) {
                    case "event" -> name = field[1];
                    case "id" -> id = field[1];
                    case "data" -> data = json(field[1]);
                    default -> throw new AssertionError("not a field: " + line);
                }
            }
            return new Frame(name, id, data);
        }

        Frame nextWith(String key) {
            return Stream.generate(this::next)
                    .filter(frame -> frame.data().has(key))
                    .findFirst()
                    .orElseThrow();
        }
    }

    @AfterEach
    void closeStreams() {
        open.forEach(Stream::close);
    }

    @Test
    void savedEventsCarryTheirIdAndTypingCarriesNone() {
        PlainCaller bob = staff.addMember("bob");
        String channel = staff.operate("CreateChannel", "{\"name\":\"general\"}")
                .at("/channel/id")
                .asString();
        Frames frames = open(ada, "/v1/subscribe");
        assertThat(frames.next().data().get("heartbeat").asBoolean()).isTrue();
        assertThat(frames.nextWith("caughtUp").seq()).isEqualTo(4);

        ok(bob.post("/tideline.v1.ServerService/SendTyping", "{\"channelId\":\"%s\"}".formatted(channel)));
        assertThat(frames.nextWith("typing").id()).isEmpty();

        bob.operate("SendMessage", "{\"channelId\":\"%s\",\"text\":\"a\\r\\n\\nid: 7\"}".formatted(channel));
        Frame message = frames.nextWith("messageCreated");
        assertThat(message.name()).isEmpty();
        assertThat(message.seq()).isEqualTo(5);
        assertThat(message.data().at("/messageCreated/text").asString()).isEqualTo("a\r\n\nid: 7");
    }

    @Test
    void lastEventIdWinsOverTheQuery() {
        staff.publish("order.created", "ada");
        staff.publish("order.paid", "ada");
        String first =
                open(ada, "/v1/subscribe?changes=order.*").nextWith("change").id();

        for (Frames resumed : List.of(
                open(ada, "/v1/subscribe?changes=order.*&after_seq=1&epoch=old", "Last-Event-ID", first),
                open(ada, "/v1/subscribe?changes=order.*&last_event_id=" + first),
                open(ada, "/v1/subscribe?changes=order.*&last_event_id=" + OTHER_EPOCH + "&lastEventId=" + first))) {
            assertThat(resumed.nextWith("change").data().at("/change/type").asString())
                    .isEqualTo("order.paid");
        }
        Frames feed = open(ada, "/v1/events/stream?from_now=true", "Last-Event-ID", first);
        assertThat(feed.nextWith("type").data().get("type").asString()).isEqualTo("order.paid");
    }

    @Test
    void aLostSubscriberGetsNoIdBeforeItsResync() {
        Frames frames = open(ada, "/v1/subscribe", "Last-Event-ID", OTHER_EPOCH);
        assertThat(frames.next().id()).isEmpty();
        Frame resync = frames.next();
        assertThat(resync.data().get("resync").asBoolean()).isTrue();
        assertThat(resync.seq()).isEqualTo(2);
    }

    @Test
    void theFeedStreamHasTheFeedsItemsAndStepsOverHiddenOnes() {
        staff.publish("order.created", "ada");
        long hidden = staff.publish("order.audited", "");
        Frames frames = open(ada, "/v1/events/stream?types=order.*");
        assertThat(frames.next().name()).isEqualTo("keep_alive");

        Frame item = frames.next();
        assertThat(ok(ada.get("/v1/events?types=order.*")).get("items")).containsExactly(item.data());
        assertThat(item.id()).isEqualTo(item.data().get("id").asString());
        Frame keepAlive = frames.next();
        assertThat(keepAlive.name()).isEqualTo("keep_alive");
        assertThat(keepAlive.seq()).isEqualTo(hidden);

        staff.publish("order.audited", "");
        long live = staff.publish("order.paid", "ada");
        assertThat(frames.nextWith("type").seq()).isEqualTo(live);
    }

    @Test
    void anExpiredCursorIsToldOnceAndThenRefused() {
        Frames frames = open(ada, "/v1/events/stream?after=" + OTHER_EPOCH);
        Frame expired = frames.next();
        assertThat(expired.name()).isEqualTo("cursor_expired");
        assertThat(frames.next()).extracting(Frame::name, Frame::id).containsExactly("end", "");
        assertThat(frames.lines().hasNext()).isFalse();

        assertRefused(ada.get("/v1/events/stream", "Last-Event-ID", expired.id()), "failed_precondition", "bootstrap");
    }

    @Test
    void aTicketOpensStreamsAndNothingElse() {
        String ticket = ticketOf(ada);
        staff.publish("order.audited", "");
        long own = staff.publish("order.created", "ada");
        assertThat(open(anonymous, "/v1/events/stream?types=order.*&ticket=" + ticket)
                        .nextWith("type")
                        .seq())
                .isEqualTo(own);

        assertRefused(anonymous.get("/v1/events?ticket=" + ticket), "unauthenticated", "Bearer");
        assertRefused(ada.withToken(ticket).post("/v1/stream-ticket", ""), "unauthenticated", "signature");
        assertRefused(anonymous.get("/v1/subscribe?ticket=" + ada.token()), "unauthenticated", "ticket");
    }

    @Test
    void aTicketFallsWithItsToken() {
        String path = "/v1/subscribe?ticket=" + ticketOf(ada);
        Frames frames = open(anonymous, path);
        staff.operate("RevokeTokens", "{\"memberId\":\"ada\"}");

        Frame end = frames.nextWith("code");
        assertThat(end.name()).isEqualTo("end");
        assertThat(end.data().get("code").asString()).isEqualTo("unauthenticated");
        assertRefused(anonymous.get(path), "unauthenticated", "revoked");
        assertRefused(ada.post("/v1/stream-ticket", ""), "unauthenticated", "revoked");
    }

    @ParameterizedTest
    @CsvSource({
        "/v1/subscribe?after_seq=-1, after_seq",
        "/v1/subscribe?afterSeq=1, afterSeq",
        "/v1/subscribe?changes=Order, changes",
        "/v1/subscribe?last_event_id=7, Last-Event-ID",
        "/v1/events/stream?newest_first=true, newest_first",
        "/v1/events/stream?after=7, after"
    })
    void aBadParameterIsNamed(String path, String name) {
        assertRefused(ada.get(path), "invalid_argument", name);
    }

    private static String ticketOf(PlainCaller caller) {
        return ok(caller.post("/v1/stream-ticket", "")).get("ticket").asString();
    }

    private static void assertRefused(HttpResponse<String> response, String code, String cause) {
        assertThat(response.statusCode()).isBetween(400, 499);
        assertThat(json(response.body()).get("code").asString()).isEqualTo(code);
        assertThat(json(response.body()).get("message").asString()).contains(cause);
    }

    private Frames open(PlainCaller caller, String path, String... headers) {
        HttpResponse<Stream<String>> response = caller.lines(path, headers);
        open.add(response.body());
        assertThat(response.headers().firstValue("content-type")).contains("text/event-stream");
        return new Frames(response.body().iterator());
    }
}
