package dev.tideline.it;

import static dev.tideline.it.TestTenant.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tideline.client.EventHistory;
import dev.tideline.client.RetryPolicy;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.EraseObjectRequest;
import dev.tideline.v1.Match;
import dev.tideline.v1.StoredEvent;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HistoryRetentionIT {
    @AutoClose
    private final TestServer server = new TestServer(
                    "--tideline.feed.keep-for=2s",
                    "--tideline.stream.keep-for=2s",
                    "--tideline.stream.keep-events=10",
                    "--tideline.log.erase-within=8s")
            .start();

    @Test
    void historyIsWholeAfterTheTopicIsCutAndBothStoresAreRebuilt() {
        DataProbe probe = new DataProbe(server);
        TestTenant tenant = new TestTenant(server);
        EventHistory history = new EventHistory(tenant.staff.withRetries(RetryPolicy.DEFAULT));
        for (int batch = 0; batch < 5; batch++) {
            tenant.staff.operate(AppendRequest.newBuilder()
                    .addAllEvents(IntStream.range(300 * batch, 300 * (batch + 1))
                            .mapToObj(number -> event("meter.read")
                                    .addObjectIds("m" + number % 10)
                                    .setPayload("{\"n\":" + number + "}")
                                    .build())
                            .toList())
                    .build());
        }
        tenant.staff.operate(EraseObjectRequest.newBuilder().setObjectId("m1").build());
        List<StoredEvent> before = history.read(List.of()).toList();
        Match third = Match.newBuilder().addObjectIds("m3").build();

        await().atMost(Duration.ofSeconds(40))
                .pollInterval(Duration.ofMillis(250))
                .until(() -> probe.events(tenant).isEmpty());
        probe.restartWithEmptyDisks();

        assertThat(before).hasSize(1500).filteredOn(StoredEvent::getErased).hasSize(150);
        assertThat(history.read(List.of())).isEqualTo(before);
        assertThat(history.read(List.of(third)))
                .isEqualTo(before.stream()
                        .filter(event -> event.getObjectIds(0).equals("m3"))
                        .toList());
        AppendRequest.Builder late = AppendRequest.newBuilder().addEvents(event("meter.read"));
        late.addConditionsBuilder().addMatches(third);
        assertThatThrownBy(() -> tenant.staff.operate(late.build())).hasMessageStartingWith("aborted");
    }
}
