package dev.tideline.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A caller that speaks plain HTTP and JSON, for the doors that the Java client does not use. An empty token is none. */
record PlainCaller(String url, String tenant, String token) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static PlainCaller staffOfNewTenant(TestServer server) {
        String tenant = TestServer.newTenantId();
        PlainCaller staff = new PlainCaller(server.url(), tenant, TestServer.token(tenant, "backend", true));
        staff.operate("CreateTenant", "{}");
        return staff;
    }

    static JsonNode json(String text) {
        return JsonMapper.shared().readTree(text);
    }

    PlainCaller addMember(String id) {
        operate("AddMember", "{\"id\":\"%s\",\"displayName\":\"%s\"}".formatted(id, id));
        return withToken(TestServer.token(tenant, id, false));
    }

    PlainCaller withToken(String other) {
        return new PlainCaller(url, tenant, other);
    }

    /** An empty member id leaves the event to staff. Returns its seq. */
    long publish(String type, String memberId) {
        return operate("Publish", "{\"events\":[{\"type\":\"%s\",\"memberId\":\"%s\"}]}".formatted(type, memberId))
                .get("seq")
                .asLong();
    }

    JsonNode operate(String method, String request) {
        return ok(post("/tideline.v1.OperationService/" + method, request));
    }

    static JsonNode ok(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return json(response.body());
    }

    HttpResponse<String> post(String path, String body, String... headers) {
        return send(request(path, headers)
                .header("content-type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    HttpResponse<String> get(String path, String... headers) {
        return send(request(path, headers));
    }

    HttpResponse<Stream<String>> lines(String path, String... headers) {
        return HTTP.sendAsync(request(path, headers).build(), BodyHandlers.ofLines())
                .join();
    }

    HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), BodyHandlers.ofString()).join();
    }

    HttpRequest.Builder request(String path, String... headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + path)).timeout(Duration.ofSeconds(30));
        if (!token.isEmpty()) {
            request.header("authorization", "Bearer " + token);
        }
        return headers.length == 0 ? request : request.headers(headers);
    }
}
