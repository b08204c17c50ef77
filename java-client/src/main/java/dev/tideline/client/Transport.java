package dev.tideline.client;

import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Single HTTP exchanges with one server. Every failure leaves as a {@link TidelineException}. */
record Transport(HttpClient http, URI server, Supplier<String> tokens) {
    /** How long an answer may take, beyond any wait that the request asks for. */
    static final Duration TIMEOUT = Duration.ofSeconds(40);

    private static final Pattern BEARER_TOKEN = Pattern.compile("[\\w.~+/=-]+");

    HttpRequest.Builder request(String path) {
        String token = tokens.get().strip();
        // The JDK's own refusal of a header would quote the token.
        if (!BEARER_TOKEN.matcher(token).matches()) {
            throw new TidelineException(ErrorCode.UNAUTHENTICATED, "the token is empty or is not a JWT");
        }
        return HttpRequest.newBuilder(URI.create(server.toString().replaceFirst("/$", "") + path))
                .header("Authorization", "Bearer " + token);
    }

    HttpRequest.Builder post(String path, String contentType, byte[] body) {
        return request(path)
                .header("Content-Type", contentType)
                .header("Connect-Protocol-Version", "1")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    }

    byte[] fetch(HttpRequest request, String expectedType, Duration timeout) {
        HttpResponse<byte[]> response = send(request, BodyHandlers.ofByteArray(), timeout);
        check(response, expectedType, response::body);
        return response.body();
    }

    /** Unlike the request's own timeout, this one covers the body too. */
    <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> body, Duration timeout) {
        Future<HttpResponse<T>> response = http.sendAsync(request, body);
        try {
            return response.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw unreachable(Objects.requireNonNullElse(e.getCause(), e));
        } catch (TimeoutException e) {
            response.cancel(true);
            throw silent(timeout);
        } catch (InterruptedException e) {
            response.cancel(true);
            throw TidelineException.interrupted();
        }
    }

    void check(HttpResponse<?> response, String expectedType, Supplier<byte[]> errorBody) {
        int status = response.statusCode();
        if (status == 200
                && response.headers().firstValue("Content-Type").orElse("").startsWith(expectedType)) {
            return;
        }
        Duration retryAfter = response.headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,6}"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                .orElse(null);
        throw JsonAnswers.error(errorBody.get(), retryAfter)
                .orElseGet(() -> new TidelineException(
                        ErrorCode.ofHttpStatus(status),
                        server + " gave an HTTP " + status + " answer that is not Tideline's",
                        retryAfter,
                        null));
    }

    TidelineException unreachable(Throwable cause) {
        String reason = cause instanceof ConnectException
                ? "cannot connect to " + server
                : "lost the connection to " + server + " (" + Objects.toString(cause.getMessage(), "closed") + ")";
        return new TidelineException(ErrorCode.UNAVAILABLE, reason, null, cause);
    }

    TidelineException silent(Duration timeout) {
        return new TidelineException(
                ErrorCode.DEADLINE_EXCEEDED, server + " sent nothing for " + timeout.toMillis() + " ms");
    }
}
