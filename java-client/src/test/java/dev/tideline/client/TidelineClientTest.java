package dev.tideline.client;

import static dev.tideline.client.ScriptedServer.answer;
import static dev.tideline.client.ScriptedServer.error;
import static dev.tideline.client.ScriptedServer.proto;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import dev.tideline.v1.CreateRoleRequest;
import dev.tideline.v1.OperationResponse;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TidelineClientTest {
    private static final CreateRoleRequest REQUEST =
            CreateRoleRequest.newBuilder().setName("ops").build();

    @RegisterExtension
    final ScriptedServer server = new ScriptedServer();

    @Test
    void retriesEveryTransientFailureWithOneKey() {
        server.answers(
                error(503, "unavailable", "starting"),
                error(504, "deadline_exceeded", "slow"),
                answer(502, "text/html", "<h1>Bad gateway</h1>".getBytes(UTF_8)),
                HttpExchange::close,
                exchange -> {
                    exchange.getResponseHeaders().add("Retry-After", "0");
                    error(429, "resource_exhausted", "rate").handle(exchange);
                },
                proto(OperationResponse.newBuilder().setSeq(7)));

        assertThat(server.client().operate(REQUEST).getSeq()).isEqualTo(7);
        assertThat(server.requests).hasSize(6);
        assertThat(Set.copyOf(server.headers("Idempotency-Key"))).hasSize(1);
        assertThat(server.requests.get(0).target()).isEqualTo("/tideline.v1.OperationService/CreateRole");
    }

    @Test
    void doesNotRetryARefusal() {
        server.answers(error(429, "resource_exhausted", "too large"));

        assertThatThrownBy(() -> server.client().operate(REQUEST)).hasMessage("resource_exhausted: too large");
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void givesUpWhenRetryAfterIsPastTheLimit() {
        server.answers(exchange -> {
            exchange.getResponseHeaders().add("Retry-After", "3600");
            error(429, "resource_exhausted", "rate").handle(exchange);
        });

        assertThatThrownBy(() -> server.client().operate(REQUEST))
                .isInstanceOfSatisfying(
                        TidelineException.class, e -> assertThat(e.retryAfter()).contains(Duration.ofHours(1)));
    }

    @Test
    void asksForANewTokenOnce() {
        server.answers(error(401, "unauthenticated", "expired"), error(401, "unauthenticated", "revoked"));
        AtomicInteger minted = new AtomicInteger();

        assertThatThrownBy(() ->
                        server.client(() -> "t" + minted.incrementAndGet()).operate(REQUEST))
                .hasMessage("unauthenticated: revoked");
        assertThat(server.headers("Authorization")).containsExactly("Bearer t1", "Bearer t2");
    }

    @Test
    void neverQuotesAMalformedToken() {
        assertThatThrownBy(() -> server.client(() -> "hunter\n2").operate(REQUEST))
                .hasMessage("unauthenticated: the token is empty or is not a JWT");
    }

    @Test
    void doesNotTakeAnotherServersPageForSuccess() {
        server.answers(answer(200, "text/html", new byte[0]));

        assertThatThrownBy(() -> server.client().operate(REQUEST)).hasMessageContaining("not Tideline's");
    }

    @Test
    void everyUnaryReadHasAQuery() {
        assertThat(Arrays.stream(Query.class.getFields()).map(TidelineClientTest::typeArguments))
                .containsExactlyInAnyOrderElementsOf(Methods.ALL.stream()
                        .filter(method -> !Methods.isOperation(method) && !method.isServerStreaming())
                        .map(method -> "[class dev.%s, class dev.%s]"
                                .formatted(
                                        method.getInputType().getFullName(),
                                        method.getOutputType().getFullName()))
                        .toList());
    }

    private static String typeArguments(Field query) {
        return Arrays.toString(((ParameterizedType) query.getGenericType()).getActualTypeArguments());
    }
}
