package dev.tideline.it;

import static org.awaitility.Awaitility.await;

import dev.tideline.client.FeedFilter;
import dev.tideline.client.FeedPage;
import dev.tideline.client.FeedRequest;
import dev.tideline.client.Query;
import dev.tideline.client.RetryPolicy;
import dev.tideline.client.TidelineClient;
import dev.tideline.client.TidelineException;
import dev.tideline.domain.event.EventId;
import dev.tideline.v1.AddMemberRequest;
import dev.tideline.v1.Change;
import dev.tideline.v1.CreateChannelRequest;
import dev.tideline.v1.CreateTenantRequest;
import dev.tideline.v1.DeleteMessageRequest;
import dev.tideline.v1.DeleteTenantRequest;
import dev.tideline.v1.Event;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.GrantRequest;
import dev.tideline.v1.ListMessagesRequest;
import dev.tideline.v1.ListRecordsRequest;
import dev.tideline.v1.ListRecordsResponse;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.PublishRequest;
import dev.tideline.v1.PutBrandRequest;
import dev.tideline.v1.PutRecordRequest;
import dev.tideline.v1.PutWorkspaceRequest;
import dev.tideline.v1.Record;
import dev.tideline.v1.RevokeRequest;
import dev.tideline.v1.SendMessageRequest;
import dev.tideline.v1.SubscribeRequest;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A new tenant on a test server, with short ways to say the usual operations. Each one carries an idempotency key. */
final class TestTenant {
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final String id;
    final TestServer server;
    final TidelineClient staff;

    TestTenant(TestServer server) {
        this(server, TestServer.newTenantId());
    }

    private TestTenant(TestServer server, String id) {
        this.id = id;
        this.server = server;
        staff = client(staffToken());
        staff.operate(CreateTenantRequest.getDefaultInstance());
    }

    /** Gives the next tenant of this id, once a new token can be had. */
    TestTenant deleteAndCreateAgain() {
        staff.operate(DeleteTenantRequest.newBuilder().setTenant(id).build());
        return await().pollInSameThread()
                .ignoreException(TidelineException.class)
                .until(() -> new TestTenant(server, id), Objects::nonNull);
    }

    String staffToken() {
        return TestServer.token(id, "backend", true);
    }

    String token(String member) {
        return TestServer.token(id, member, false);
    }

    /** It does not retry, so that no failure is hidden. */
    TidelineClient client(String token) {
        return new TidelineClient(URI.create(server.url()), () -> token, HTTP)
                .withRetries(RetryPolicy.DEFAULT.givingUpAfter(Duration.ZERO));
    }

    TidelineClient addMember(String member) {
        return addMember(member, member);
    }

    TidelineClient addMember(String member, String name) {
        staff.operate(
                AddMemberRequest.newBuilder().setId(member).setDisplayName(name).build());
        return client(token(member));
    }

    /** Private if anyone is invited. */
    String addChannel(String name, String... invited) {
        return staff.operate(CreateChannelRequest.newBuilder()
                        .setName(name)
                        .setPrivate(invited.length > 0)
                        .addAllMemberIds(List.of(invited))
                        .build())
                .getChannel()
                .getId();
    }

    String addWorkspace(String name) {
        String workspace = UUID.randomUUID().toString();
        staff.operate(
                PutWorkspaceRequest.newBuilder().setId(workspace).setName(name).build());
        return workspace;
    }

    String addBrand(String workspace, String name) {
        String brand = UUID.randomUUID().toString();
        staff.operate(PutBrandRequest.newBuilder()
                .setId(brand)
                .setWorkspaceId(workspace)
                .setName(name)
                .build());
        return brand;
    }

    /** One of the two scope ids is empty. */
    void grant(String member, String workspace, String brand) {
        staff.operate(GrantRequest.newBuilder()
                .setMemberId(member)
                .setWorkspaceId(workspace)
                .setBrandId(brand)
                .build());
    }

    void revoke(String member, String workspace, String brand) {
        staff.operate(RevokeRequest.newBuilder()
                .setMemberId(member)
                .setWorkspaceId(workspace)
                .setBrandId(brand)
                .build());
    }

    /** Returns the last one's seq. */
    long publish(NewEvent.Builder... events) {
        return staff.operate(PublishRequest.newBuilder()
                        .addAllEvents(
                                Stream.of(events).map(NewEvent.Builder::build).toList())
                        .build())
                .getSeq();
    }

    long publish(int copies, NewEvent.Builder event) {
        return publish(Collections.nCopies(copies, event).toArray(NewEvent.Builder[]::new));
    }

    String headCursor() {
        return staff.read(FeedRequest.fromNow(FeedFilter.ALL)).nextCursor().orElseThrow();
    }

    boolean hasExpired(String cursor) {
        return staff.read(FeedRequest.after(cursor, FeedFilter.ALL).limit(1)).cursorExpired();
    }

    RawStream subscribe(String token, SubscribeRequest.Builder request) {
        return new RawStream(server, token, request.build());
    }

    /** A member's stream from the head, once it is live. */
    RawStream follow(String token) {
        RawStream stream = subscribe(token, after(state(client(token)).getSeq()).addChanges("*"));
        stream.replay();
        return stream;
    }

    /** What a member is replayed, without the heartbeats. */
    List<Event> replay(String member, SubscribeRequest.Builder request) {
        try (RawStream stream = subscribe(token(member), request)) {
            return stream.replay();
        }
    }

    HttpRequest.Builder request(String token, String path) {
        return HttpRequest.newBuilder(URI.create(server.url() + path))
                .timeout(Duration.ofSeconds(40))
                .header("Authorization", "Bearer " + token);
    }

    HttpResponse<String> get(String token, String path) {
        return send(request(token, path)).join();
    }

    /** A poll for the next order event, once it has been seen to wait. */
    CompletableFuture<HttpResponse<String>> longPoll(String token) {
        CompletableFuture<HttpResponse<String>> poll =
                send(request(token, "/v1/events?wait=30&types=order.*&after=" + headCursor()));
        await().pollInterval(Duration.ofMillis(50))
                .during(Duration.ofMillis(200))
                .until(() -> !poll.isDone());
        return poll;
    }

    /** A staff call in JSON. */
    HttpRequest.Builder post(String method, String json) {
        return request(staffToken(), "/tideline.v1." + method)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json));
    }

    static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    static NewEvent.Builder event(String type) {
        return NewEvent.newBuilder().setType(type);
    }

    static SubscribeRequest.Builder after(long seq) {
        return SubscribeRequest.newBuilder().setAfterSeq(seq).setSkipPresence(true);
    }

    static PutRecordRequest.Builder note(String id, String text) {
        return PutRecordRequest.newBuilder().setEntity("note").setId(id).setFields(json(text));
    }

    static String json(String text) {
        return "{\"text\":\"" + text + "\"}";
    }

    static dev.tideline.v1.Message say(TidelineClient author, String channel, String text) {
        return author.operate(SendMessageRequest.newBuilder()
                        .setChannelId(channel)
                        .setText(text)
                        .build())
                .getMessage();
    }

    static void unsay(TidelineClient author, String messageId) {
        author.operate(DeleteMessageRequest.newBuilder().setId(messageId).build());
    }

    static GetStateResponse state(TidelineClient reader) {
        return reader.read(Query.GET_STATE, GetStateRequest.getDefaultInstance());
    }

    static List<dev.tideline.v1.Message> history(TidelineClient reader, String channel) {
        return reader.read(
                        Query.LIST_MESSAGES,
                        ListMessagesRequest.newBuilder().setChannelId(channel).build())
                .getMessagesList();
    }

    /** In small pages, so that a listing spans the writes around it. */
    static List<Record> records(TidelineClient reader) {
        return records(reader, ListRecordsRequest.newBuilder().setLimit(5).build());
    }

    static List<Record> records(TidelineClient reader, ListRecordsRequest wanted) {
        List<Record> records = new ArrayList<>();
        ListRecordsRequest.Builder request = wanted.toBuilder();
        do {
            ListRecordsResponse page = reader.read(Query.LIST_RECORDS, request.build());
            records.addAll(page.getRecordsList());
            request.setPageToken(page.getNextPageToken());
        } while (!request.getPageToken().isEmpty());
        return records;
    }

    /** Every page after a cursor. */
    static List<Change> feed(TidelineClient reader, String cursor, FeedFilter filter) {
        List<Change> items = new ArrayList<>();
        FeedPage page;
        String next = cursor;
        do {
            page = reader.read(FeedRequest.after(next, filter));
            page.items().forEach(item -> items.add(item.change()));
            next = page.nextCursor().orElseThrow();
        } while (page.hasMore());
        return items;
    }

    static long seqOf(Change item) {
        return EventId.parse("id", item.getId()).seq();
    }

    static List<Long> seqs(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }
}
