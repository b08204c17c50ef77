package dev.tideline.it;

import static org.awaitility.Awaitility.await;

import dev.tideline.ingest.IngestConfiguration;
import dev.tideline.standalone.Service;
import dev.tideline.transport.health.Readiness;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.testcontainers.kafka.KafkaContainer;

/** The services on a Kafka that is not their own. Ingest and the gateway share a port, and the projector is asked over HTTP. */
final class ExternalDeployment implements AutoCloseable {
    /** {@code container}, the address of a broker that asks for no login, or empty for the embedded one. */
    private static final String KAFKA = System.getProperty("test.kafka", "");

    private final List<ConfigurableApplicationContext> services = new ArrayList<>();
    private final List<String> arguments;

    ExternalDeployment(Path scratch, int port, List<String> settings) {
        int projectorPort = TestServer.freePort();
        arguments = new ArrayList<>(settings);
        arguments.addAll(List.of(
                "--spring.kafka.bootstrap-servers=" + (KAFKA.equals("container") ? startContainer() : KAFKA),
                "--tideline.log.replicas=1",
                "--tideline.internal.secret=" + UUID.randomUUID(),
                "--tideline.projector.data=" + scratch.resolve("projector").toUri(),
                "--tideline.gateway.data=" + scratch.resolve("gateway").toUri(),
                "--tideline.gateway.projectors=127.0.0.1:" + projectorPort,
                "--logging.level.tideline.calls=WARN"));
        start(Service.PROJECTOR.application(), projectorPort);
        start(Service.GATEWAY.application().sources(IngestConfiguration.class), port);
    }

    static boolean isWanted() {
        return !KAFKA.isEmpty();
    }

    @Override
    public void close() {
        services.forEach(ConfigurableApplicationContext::close);
    }

    private void start(SpringApplicationBuilder service, int port) {
        ConfigurableApplicationContext context = service.registerShutdownHook(false)
                .properties("server.port=" + port)
                .run(arguments.toArray(String[]::new));
        services.add(0, context);
        await().atMost(Duration.ofMinutes(2)).until(context.getBean(Readiness.class)::problems, List::isEmpty);
    }

    /** Testcontainers removes it when this JVM ends. */
    private static String startContainer() {
        KafkaContainer kafka = new KafkaContainer("apache/kafka:4.4.0");
        kafka.start();
        return kafka.getBootstrapServers();
    }
}
