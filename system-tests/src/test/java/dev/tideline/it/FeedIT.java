package dev.tideline.it;

import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.feed;
import static dev.tideline.it.TestTenant.send;
import static dev.tideline.it.TestTenant.seqs;
import static dev.tideline.it.TestTenant.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.client.FeedFilter;
import dev.tideline.client.FeedPage;
import dev.tideline.client.FeedRequest;
import dev.tideline.client.TidelineClient;
import dev.tideline.domain.event.EventId;
import dev.tideline.v1.Change;
import java.net.http.HttpResponse;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** {@code GET /v1/events}. */
class FeedIT {
    private static final FeedFilter ORDERS = FeedFilter.ofTypes("order.*");

    private final TestTenant tenant = new TestTenant(TestServer.shared());

    @Test
    void anItemHasEveryKeyAndNoPayload() {
        String workspace = tenant.addWorkspace("north");
        String brand = tenant.addBrand(workspace, "tea");
        String start = tenant.headCursor();
        HttpResponse<String> published = send(tenant.post(
                                "OperationService/Publish", """
                        {"events": [{"type": "order.shipped", "schemaVersion": 3, "operation": "orders.ship",
                          "occurred_at": "2020-02-29T23:30:00-01:00", "objectIds": ["o-1", "\\"ü\\""], "changedFields": ["state"],
                          "payload": "{\\"card\\": 4111}", "brandId": "%s", "actor": {"kind": "system"}, "door": "portal"}]}
                        """.formatted(brand.toUpperCase(Locale.ROOT)))
                        .header("X-Request-Id", "trace-7"))
                .join();
        assertThat(published.headers().firstValue("X-Request-Id")).contains("trace-7");

        String page =
                tenant.get(tenant.staffToken(), "/v1/events?after=" + start).body();

        assertThat(JsonMapper.shared().readTree(page))
                .isEqualTo(JsonMapper.shared().readTree("""
                {"items": [{"id": "%1$s", "object": "event", "type": "order.shipped", "schema_version": 3,
                  "operation": "orders.ship", "plane": "staff", "occurred_at": "2020-03-01T00:30:00Z",
                  "actor": {"kind": "system", "id": null, "client": null}, "door": "portal", "scope": "brand",
                  "brand_id": "%2$s", "workspace_id": "%3$s",
                  "data": {"object_ids": ["o-1", "\\"ü\\""], "changed_fields": ["state"]}, "request_id": "trace-7"}],
                 "next_cursor": "%1$s", "has_more": false, "cursor_expired": false}
                """.formatted(tenant.headCursor(), brand, workspace)));
    }

    @Test
    void aMemberSeesTheScopesThatItHoldsNowWithTheirHistory() {
        TidelineClient ann = tenant.addMember("ann");
        tenant.addMember("bob");
        String north = tenant.addWorkspace("north");
        String tea = tenant.addBrand(north, "tea");
        String rum = tenant.addBrand(north, "rum");
        tenant.publish(
                event("order.platform"),
                event("order.north").setWorkspaceId(north),
                event("order.tea").setBrandId(tea),
                event("order.rum").setBrandId(rum),
                event("order.ann").setMemberId("ann"),
                event("order.bob").setMemberId("bob"));
        assertThat(feed(tenant.staff, "", ORDERS))
                .extracting(Change::getScope)
                .containsExactly("platform", "workspace", "brand", "brand", "self", "self");
        assertThat(types(ann, ORDERS)).containsExactly("order.ann");

        tenant.grant("ann", "", tea);
        assertThat(types(ann, ORDERS)).containsExactly("order.tea", "order.ann");
        assertThatThrownBy(() -> types(ann, ORDERS.inBrand(rum))).hasMessageStartingWith("not_found");

        tenant.grant("ann", north, "");
        assertThat(types(ann, ORDERS.inWorkspace(north))).containsExactly("order.north", "order.tea", "order.rum");
        assertThat(types(ann, ORDERS.inWorkspace(north).inBrand(rum))).containsExactly("order.rum");

        tenant.revoke("ann", north, "");
        tenant.revoke("ann", "", tea);
        assertThat(types(ann, ORDERS)).containsExactly("order.ann");
        assertThat(types(ann, FeedFilter.ofTypes("access.*")))
                .containsExactly("access.granted", "access.granted", "access.revoked", "access.revoked");
        assertThat(types(new TestTenant(tenant.server).staff, ORDERS)).isEmpty();
    }

    @Test
    void typePatternsMatchWholeWords() {
        tenant.publish(event("order.paid"), event("order.line.added"), event("orders.purged"), event("cart.filled"));

        assertThat(types(tenant.staff, ORDERS)).containsExactly("order.paid", "order.line.added");
        assertThat(types(tenant.staff, FeedFilter.ofTypes("cart.filled", "order.line")))
                .containsExactly("cart.filled");
    }

    @Test
    void pagesCoverTheLogOnceInEitherDirection() {
        long last = tenant.publish(450, event("order.paid"));
        tenant.publish(event("cart.filled"));

        List<Change> forwards = feed(tenant.staff, "", ORDERS);
        assertThat(forwards).extracting(TestTenant::seqOf).isEqualTo(seqs(2, last));
        assertThat(forwards).extracting(Change::getId).isSorted();
        assertThat(tenant.staff
                        .read(FeedRequest.after(forwards.get(440).getId(), ORDERS))
                        .nextCursor())
                .as("the last page moves past what it leaves out")
                .contains(tenant.headCursor());

        Deque<Change> backwards = new ArrayDeque<>();
        for (Optional<String> cursor = Optional.of(""); cursor.isPresent(); ) {
            FeedPage page =
                    tenant.staff.read(FeedRequest.before(cursor.get(), ORDERS).limit(77));
            page.items().forEach(item -> backwards.addFirst(item.change()));
            cursor = page.nextCursor();
        }
        assertThat(backwards).containsExactlyElementsOf(forwards);
    }

    @Test
    void aCursorOfAnotherEpochOrPastTheHeadHasExpired() {
        String ahead = new EventId(state(tenant.staff).getEpoch(), 2).toString();
        for (String cursor : List.of(ahead, new TestTenant(tenant.server).headCursor())) {
            assertThat(tenant.staff.read(FeedRequest.after(cursor, FeedFilter.ALL)))
                    .isEqualTo(new FeedPage(List.of(), Optional.empty(), false, true));
        }
    }

    @Test
    void aLongPollWaitsForSomethingVisibleAndMatching() {
        tenant.addMember("ann");
        CompletableFuture<HttpResponse<String>> poll = tenant.longPoll(tenant.token("ann"));
        tenant.publish(event("order.hidden"), event("cart.filled").setMemberId("ann"));
        tenant.publish(event("order.awaited").setMemberId("ann"));

        assertThat(poll.join().body()).contains("order.awaited").doesNotContain("order.hidden", "cart.filled");
    }

    @Test
    void aLongPollThatRunsOutIsAnEmptyPage() {
        String head = tenant.headCursor();

        assertThat(tenant.staff.read(FeedRequest.after(head, ORDERS).waiting(1)))
                .isEqualTo(new FeedPage(List.of(), Optional.of(head), false, false));
    }

    @ParameterizedTest
    @CsvSource({
        "limit=0,limit",
        "limit=201,limit",
        "wait=31,wait",
        "after=7,after",
        "brand=tea,brand",
        "types=order*,types",
        "limt=5,limt",
        "before=0000000000000000-000000000001,before",
        "from_now=true&after=0000000000000000-000000000001,from_now",
        "newest_first=true&after=0000000000000000-000000000001,after"
    })
    void aBadParameterIsNamed(String query, String named) {
        HttpResponse<String> answer = tenant.get(tenant.staffToken(), "/v1/events?" + query);

        assertThat(answer.statusCode()).isEqualTo(400);
        assertThat(answer.body()).contains("invalid_argument", named);
    }

    private static List<String> types(TidelineClient reader, FeedFilter filter) {
        return feed(reader, "", filter).stream().map(Change::getType).toList();
    }
}
