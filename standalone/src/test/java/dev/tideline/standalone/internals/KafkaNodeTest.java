package dev.tideline.standalone.internals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.standalone.Ports;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** These lean on the broker's internals, so an upgrade of Kafka must pass them. */
class KafkaNodeTest {
    @Test
    void theLastRunsRegistrationIsGoneBeforeTheBrokerStarts(@TempDir Path directory) {
        String controller = "127.0.0.1:" + Ports.claim("127.0.0.1", 0, "the controller");
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "process.roles",
                "broker,controller",
                "node.id",
                "1",
                "log.dirs",
                directory.toString(),
                "listeners",
                "PLAINTEXT://127.0.0.1:" + Ports.claim("127.0.0.1", 0, "the broker") + ",CONTROLLER://" + controller,
                "controller.listener.names",
                KafkaNode.CONTROLLER,
                "controller.quorum.voters",
                "1@" + controller,
                "log.cleaner.dedupe.buffer.size",
                "2097152",
                // The broker then goes without a word, as it does at kill -9.
                "controlled.shutdown.enable",
                "false",
                "broker.heartbeat.interval.ms",
                "100"));
        new KafkaNode(directory, settings).close();

        KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        try {
            StaleRegistration.clear(server, 1);

            assertThat(StaleRegistration.controllerOf(server)
                            .metadataCache()
                            .currentImage()
                            .cluster()
                            .brokers())
                    .isEmpty();
        } finally {
            server.shutdown();
        }
    }

    @Test
    void aWaitThatNeverEndsNamesItsGoal() {
        assertThatThrownBy(() -> StaleRegistration.await("wake", Duration.ZERO, () -> false))
                .isInstanceOf(SetupProblem.class)
                .hasMessageContaining("did not wake");
    }

    @Test
    void theBrokersExitsComeToUs() {
        AtomicInteger exits = new AtomicInteger();
        KafkaNode.insteadOfExiting(exits::incrementAndGet);
        try {
            Exit.halt(1);
            Exit.exit(1);
        } finally {
            Exit.resetHaltProcedure();
            Exit.resetExitProcedure();
        }

        assertThat(exits).hasValue(2);
    }
}
