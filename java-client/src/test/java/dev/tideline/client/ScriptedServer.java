package dev.tideline.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.tideline.v1.Event;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives prepared answers in order, and then refuses with {@code out_of_range}. */
final class ScriptedServer implements AfterEachCallback {
    @SuppressWarnings("ArrayRecordComponent")
    record Request(String target, Headers headers, byte[] body) {}

    final List<Request> requests = new CopyOnWriteArrayList<>();
    private final Queue<HttpHandler> script = new ConcurrentLinkedQueue<>();
    private final HttpServer http;

    ScriptedServer() {
        try {
            http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        http.createContext("/", exchange -> {
            requests.add(new Request(
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders(),
                    exchange.getRequestBody().readAllBytes()));
            (script.isEmpty() ? error(400, "out_of_range", "end of script") : script.remove()).handle(exchange);
        });
        http.start();
    }

    void answers(HttpHandler... answers) {
        script.addAll(List.of(answers));
    }

    TidelineClient client() {
        return client(() -> "token");
    }

    TidelineClient client(Supplier<String> tokens) {
        return new TidelineClient(
                        URI.create("http://127.0.0.1:" + http.getAddress().getPort() + "/"), tokens)
                .withRetries(
                        new RetryPolicy(Duration.ofMillis(1), Duration.ofMillis(4), Duration.ofSeconds(30), e -> {}));
    }

    List<String> headers(String name) {
        return requests.stream()
                .map(request -> request.headers().getFirst(name))
                .toList();
    }

    static HttpHandler proto(Message.Builder answer) {
        return answer(200, "application/proto", answer.build().toByteArray());
    }

    static HttpHandler json(int status, String body) {
        return answer(status, "application/json", body.getBytes(UTF_8));
    }

    static HttpHandler error(int status, String code, String message) {
        return json(status, "{\"code\":\"" + code + "\",\"message\":\"" + message + "\"}");
    }

    static HttpHandler answer(int status, String type, byte[] body) {
        return exchange -> {
            exchange.getResponseHeaders().add("Content-Type", type);
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body);
            exchange.close();
        };
    }

    /** Sends the events and then stays open, in silence. */
    static HttpHandler stream(Event.Builder... events) {
        return exchange -> {
            exchange.getResponseHeaders().add("Content-Type", "application/connect+proto");
            exchange.sendResponseHeaders(200, 0);
            for (Event.Builder event : events) {
                frame(exchange, 0, event.build().toByteArray());
            }
        };
    }

    static HttpHandler streamEndingWith(String code, Event.Builder... events) {
        return exchange -> {
            stream(events).handle(exchange);
            frame(exchange, 2, ("{\"error\":{\"code\":\"" + code + "\"}}").getBytes(UTF_8));
            exchange.close();
        };
    }

    private static void frame(HttpExchange exchange, int flags, byte[] body) throws IOException {
        exchange.getResponseBody()
                .write(ByteBuffer.allocate(5 + body.length)
                        .put((byte) flags)
                        .putInt(body.length)
                        .put(body)
                        .array());
        exchange.getResponseBody().flush();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        http.stop(0);
    }
}
