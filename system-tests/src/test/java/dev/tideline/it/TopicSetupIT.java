package dev.tideline.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.TopicSetup;
import dev.tideline.kafka.Topics;
import dev.tideline.kafka.Windows;
import dev.tideline.v1.NewEvent;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.util.unit.DataSize;

/** Against a Kafka that allows less than Tideline asks for. */
class TopicSetupIT {
    private static final String FORBIDDEN = "segment.ms";

    private final String topic = "scratch-" + UUID.randomUUID();

    @AutoClose
    private final Admin admin = Admin.create(new DataProbe(TestServer.shared()).adminLogin());

    @AfterEach
    void deleteTopic() {
        var unused = admin.deleteTopics(List.of(topic));
    }

    @Test
    void aForbiddenSettingIsNamedAndCanBeLeftToKafka() {
        assertThatThrownBy(() -> setup(forbidding(), 1).ensure(List.of(topic)))
                .hasMessageContaining("Cannot create")
                .hasMessageEndingWith("leave-to-kafka=" + FORBIDDEN);

        TopicSetup modest = setup(forbidding(), 1, FORBIDDEN);
        modest.ensure(List.of(topic));
        modest.reconfigure(List.of(topic));

        assertThatThrownBy(() -> setup(forbidding(), 1).reconfigure(List.of(topic)))
                .hasMessageContaining("Cannot change")
                .hasMessageEndingWith("leave-to-kafka=" + FORBIDDEN);
    }

    @Test
    void aSettingThatIsRightAlreadyIsNotSentAgain() {
        setup(admin, 1).ensure(List.of(topic));

        assertThatCode(() -> setup(forbidding(), 1).reconfigure(List.of(topic))).doesNotThrowAnyException();
    }

    @Test
    void tooFewReplicasAreRefused() {
        setup(admin, 1).ensure(List.of(topic));

        assertThatThrownBy(() -> setup(admin, 3).ensure(List.of(topic)))
                .hasMessageContaining("replication factor of 1 but tideline.log.replicas is 3");
    }

    @Test
    void theLargestRequestsFitInRecordsOfEightMebibytes() {
        TestTenant tenant = new TestTenant(TestServer.shared());
        Random random = new Random(1);
        NewEvent.Builder widest = TestTenant.event("a.b");
        Supplier<String> noise =
                () -> new String(random.ints(512, 0x20000, 0x2A000).toArray(), 0, 512);
        Stream.generate(noise).limit(1000).forEach(widest::addObjectIds);
        Stream.generate(noise).limit(1000).forEach(widest::addChangedFields);

        assertThat(Topics.MAX_RECORD_BYTES).isLessThanOrEqualTo(8 * 1024 * 1024);
        assertThat(IntStream.range(0, 4).parallel().mapToObj(copy -> tenant.publish(widest.clone())))
                .containsExactlyInAnyOrder(2L, 3L, 4L, 5L);
    }

    private static TopicSetup setup(Admin admin, int replicas, String... leftToKafka) {
        Duration week = Duration.ofDays(7);
        return new TopicSetup(
                admin,
                new LogSettings(1, (short) replicas, null, DataSize.ofMegabytes(256), week, List.of(leftToKafka)),
                new Windows(new Windows.FeedWindow(week), new Windows.StreamWindow(week, 1)));
    }

    /** It spoils the setting's value on the way, so that the real broker refuses it. */
    private Admin forbidding() {
        return (Admin) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Admin.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("createTopics")) {
                        ((List<?>) arguments[0]).forEach(wanted -> {
                            NewTopic made = (NewTopic) wanted;
                            Map<String, String> config = new HashMap<>(made.configs());
                            config.replace(FORBIDDEN, "-5");
                            made.configs(config);
                        });
                    } else if (method.getName().equals("incrementalAlterConfigs")) {
                        arguments[0] = ((Map<?, ?>) arguments[0])
                                .entrySet().stream()
                                        .collect(Collectors.toMap(
                                                Map.Entry::getKey, entry -> spoilt((List<?>) entry.getValue())));
                    }
                    return method.invoke(admin, arguments);
                });
    }

    private static List<AlterConfigOp> spoilt(List<?> changes) {
        return changes.stream()
                .map(AlterConfigOp.class::cast)
                .map(change -> change.configEntry().name().equals(FORBIDDEN)
                        ? new AlterConfigOp(new ConfigEntry(FORBIDDEN, "-5"), change.opType())
                        : change)
                .toList();
    }
}
