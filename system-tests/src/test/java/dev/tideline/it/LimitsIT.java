package dev.tideline.it;

import static dev.tideline.it.TestTenant.after;
import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.send;
import static dev.tideline.it.TestTenant.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tideline.client.ErrorCode;
import dev.tideline.client.TidelineException;
import dev.tideline.v1.Event;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Limits and timers, on a server where each is low enough to reach. */
class LimitsIT {
    private static final TestServer SERVER = new TestServer(
            "--tideline.ingest.tenant-events-per-second=100",
            "--tideline.stream.max-per-member=2",
            "--tideline.stream.heartbeat=100ms",
            "--tideline.stream.keep-for=1s",
            "--tideline.stream.keep-events=5");

    private final TestTenant tenant = new TestTenant(SERVER);

    @BeforeAll
    static void start() {
        SERVER.start();
    }

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @Test
    void aRequestMayBeFourMebibytesAndNoMore() {
        String request = "{\"events\":[{\"type\":\"order.paid\"}]}";
        String largest = request + " ".repeat(4 * 1024 * 1024 - request.length());
        HttpRequest.Builder declared = tenant.post("OperationService/Publish", largest + " ");
        HttpRequest.Builder chunked = declared.copy()
                .POST(HttpRequest.BodyPublishers.fromPublisher(HttpRequest.BodyPublishers.ofString(largest + " ")));

        for (HttpRequest.Builder tooLarge : List.of(declared, chunked)) {
            HttpResponse<String> refusal = send(tooLarge).join();
            assertThat(refusal.statusCode()).isEqualTo(429);
            assertThat(refusal.body()).contains("resource_exhausted", "4 MiB");
            assertThat(refusal.headers().firstValue("Retry-After")).isEmpty();
        }
        assertThat(send(tenant.post("OperationService/Publish", largest)).join().body())
                .contains("\"firstSeq\":\"2\"");
    }

    @Test
    void aTenantOverItsRateIsToldWhenToRetryAndOthersGoOn() {
        long head = tenant.publish(990, event("order.paid"));

        assertThatThrownBy(() -> tenant.publish(1000, event("order.paid")))
                .isInstanceOfSatisfying(TidelineException.class, refusal -> {
                    assertThat(refusal.code()).isEqualTo(ErrorCode.RESOURCE_EXHAUSTED);
                    assertThat(refusal.retryAfter().orElseThrow())
                            .isBetween(Duration.ofSeconds(1), Duration.ofSeconds(11));
                });
        assertThat(state(tenant.staff).getSeq()).isEqualTo(head);
        assertThat(new TestTenant(SERVER).publish(500, event("order.paid"))).isEqualTo(501);
    }

    @Test
    void aStreamOverTheMembersLimitIsRefusedUntilAnotherCloses() {
        tenant.addMember("ann");
        String token = tenant.token("ann");
        RawStream first = tenant.follow(token);
        RawStream second = tenant.follow(token);
        try (first;
                second;
                RawStream third = tenant.subscribe(token, after(0))) {
            third.assertEndsWith("resource_exhausted");
            assertThat(third.header("Retry-After")).matches("[1-9][0-9]*");
        }
        await().ignoreException(RawStream.Ended.class)
                .until(() -> !tenant.replay("ann", after(0)).isEmpty());
    }

    @Test
    void theStreamsWindowHoldsTheNewestEventsAndHeartbeatsKeepAQuietMemberInIt() {
        long joined = state(tenant.addMember("ann")).getSeq();
        long head;
        try (RawStream stream = tenant.follow(tenant.token("ann"))) {
            head = tenant.publish(20, event("order.hidden"));
            assertThat(stream.through(event -> event.getResumeSeq() == head))
                    .singleElement()
                    .returns(true, Event::getHeartbeat);
        }

        await().ignoreException(RawStream.Ended.class)
                .until(() -> tenant.replay("ann", after(joined)).stream().anyMatch(Event::getResync));
        await().ignoreException(RawStream.Ended.class).untilAsserted(() -> {
            assertThat(tenant.replay("ann", after(head - 6)))
                    .extracting(Event::getResync)
                    .containsExactly(true);
            assertThat(tenant.replay("ann", after(head - 5))).isEmpty();
        });
    }
}
