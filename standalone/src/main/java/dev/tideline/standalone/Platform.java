package dev.tideline.standalone;

import static java.util.Objects.requireNonNull;

import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.TopicSetup;
import dev.tideline.projector.streams.Projector;
import dev.tideline.transport.auth.AuthSettings;
import dev.tideline.transport.auth.IssuerSettings;
import dev.tideline.transport.health.Readiness;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertiesPropertySource;

/** A running {@code tideline up}: the broker and the services, started and stopped in the right order. */
public final class Platform implements AutoCloseable {
    private static final Duration READINESS_POLL = Duration.ofMillis(20);

    private final DataDirectory data;
    private final Closeable lock;
    private CompletableFuture<@Nullable EmbeddedBroker> broker = CompletableFuture.completedFuture(null);
    private @Nullable ConfigurableApplicationContext services;
    private String url = "";
    private String kafkaAddress = "";

    public Platform(DataDirectory data) {
        this.data = data;
        lock = data.lock();
    }

    /** Returns once operations and reads work. A port of 0 takes any free one. {@code settings} are {@code --key=value}. */
    public void start(int port, int kafkaPort, List<String> settings) {
        ConfigurableApplicationContext context = Service.ALL
                .application()
                .registerShutdownHook(false)
                .properties("logging.file.name=" + data.logFile().toAbsolutePath())
                .initializers(starting -> prepare(starting, port, kafkaPort))
                .run(settings.toArray(String[]::new));
        services = context;
        Readiness readiness = context.getBean(Readiness.class);
        for (List<String> problems = readiness.problems(); !problems.isEmpty(); problems = readiness.problems()) {
            context.getBean(Projector.class).throwIfDead();
            LockSupport.parkNanos(READINESS_POLL.toNanos());
        }
    }

    public <T> T bean(Class<T> type) {
        return requireNonNull(services).getBean(type);
    }

    public String url() {
        return url;
    }

    public String kafkaAddress() {
        return kafkaAddress;
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            if (services != null) {
                services.close();
            }
            Optional.ofNullable(broker.exceptionally(failed -> null).join()).ifPresent(EmbeddedBroker::close);
        }
    }

    /** The broker starts beside Spring, which waits for it only at the first bean that needs it. */
    private void prepare(ConfigurableApplicationContext context, int port, int kafkaPort) {
        ConfigurableEnvironment environment = context.getEnvironment();
        Binder binder = Binder.get(environment);
        String host = environment.getRequiredProperty("server.address");
        int httpPort = Ports.claim(host, port, "--port");
        int brokerPort = Ports.claim(EmbeddedBroker.HOST, kafkaPort, "--kafka-port");
        url = (environment.containsProperty("server.ssl.certificate")
                                || environment.containsProperty("server.ssl.bundle")
                                || environment.containsProperty("server.ssl.key-store")
                        ? "https://"
                        : "http://")
                + host + ":" + httpPort;
        kafkaAddress = EmbeddedBroker.HOST + ":" + brokerPort;

        Properties fixed = new Properties();
        fixed.put("server.port", httpPort);
        fixed.put("spring.kafka.bootstrap-servers", kafkaAddress);
        fixed.put("spring.kafka.security.protocol", "SASL_PLAINTEXT");
        fixed.put("spring.kafka.properties.sasl.mechanism", "PLAIN");
        fixed.put(
                "spring.kafka.properties.sasl.jaas.config",
                EmbeddedBroker.login(EmbeddedBroker.ADMIN, data.adminPassword()));
        fixed.put(
                "tideline.projector.data",
                data.projector().toAbsolutePath().toUri().toString());
        fixed.put(
                "tideline.gateway.data", data.gateway().toAbsolutePath().toUri().toString());
        boolean hasSecret = binder.bindOrCreate("tideline.auth", AuthSettings.class)
                .signingSecret()
                .isPresent();
        if (!hasSecret
                && binder.bindOrCreate(IssuerSettings.PREFIX, IssuerSettings.class)
                                .issuerUri()
                        == null) {
            fixed.put("tideline.auth.secret", DataDirectory.secretIn(data.secretFile()));
        }
        environment.getPropertySources().addFirst(new PropertiesPropertySource("embedded", fixed));

        LogSettings log = binder.bindOrCreate("tideline.log", LogSettings.class);
        try {
            Files.writeString(data.kafkaAddress(), kafkaAddress);
        } catch (IOException e) {
            throw new SetupProblem("Cannot write to " + data.root() + ": " + e);
        }
        broker = CompletableFuture.supplyAsync(
                () -> new EmbeddedBroker(data, brokerPort, log), task -> new Thread(task, "tideline-broker").start());
        context.getBeanFactory().registerSingleton("dataDirectory", data);
        context.getBeanFactory().addBeanPostProcessor(new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (bean instanceof TopicSetup) {
                    broker.join();
                }
                return bean;
            }
        });
    }
}
