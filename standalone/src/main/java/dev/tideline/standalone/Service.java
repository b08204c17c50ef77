package dev.tideline.standalone;

import dev.tideline.gateway.RemoteProjectorsConfiguration;
import dev.tideline.ingest.ClusterIngestConfiguration;
import dev.tideline.kafka.KafkaConfiguration;
import dev.tideline.projector.InternalPortConfiguration;
import dev.tideline.webhook.RemoteServicesConfiguration;
import java.util.List;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** What a process can be. Each is the same code with its own beans and defaults. */
public enum Service {
    INGEST(ClusterIngestConfiguration.class, "server.port=8081"),
    GATEWAY(RemoteProjectorsConfiguration.class, "server.port=8082"),
    PROJECTOR(
            InternalPortConfiguration.class, "server.port=8083", "tideline.projector.address=127.0.0.1:${server.port}"),
    WEBHOOKS(RemoteServicesConfiguration.class, "server.port=8084"),
    /** Only the Kafka clients, for a command that runs once. */
    TOOL(KafkaConfiguration.class, "spring.main.web-application-type=none"),
    ALL(
            StandaloneConfiguration.class,
            "tideline.log.partitions=1",
            "tideline.log.replicas=1",
            "spring.kafka.properties.reconnect.backoff.max.ms=100");

    private final Class<?> configuration;

    @SuppressWarnings("ImmutableEnumChecker") // It is a List.of.
    private final List<String> defaults;

    Service(Class<?> configuration, String... defaults) {
        this.configuration = configuration;
        this.defaults = List.of(defaults);
    }

    public SpringApplicationBuilder application() {
        return new SpringApplicationBuilder(configuration)
                .web(WebApplicationType.REACTIVE)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .properties(
                        "server.address=127.0.0.1",
                        "server.http2.enabled=true",
                        "server.max-http-request-header-size=16KB",
                        "server.netty.max-initial-line-length=16KB",
                        "spring.lifecycle.timeout-per-shutdown-phase=2s",
                        "logging.config=classpath:dev/tideline/standalone/"
                                + (this == ALL ? "log-to-file.xml" : "log-to-console.xml"))
                .properties(defaults.toArray(String[]::new))
                .initializers(context -> KnownSettings.check(context.getEnvironment()));
    }
}
