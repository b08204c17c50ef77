package dev.tideline.standalone;

import static java.util.Objects.requireNonNull;

import dev.tideline.kafka.LogSettings;
import dev.tideline.standalone.internals.KafkaNode;
import dev.tideline.transport.capacity.OpenFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** A real single-node Kafka on loopback. It asks every client for a login, and fsyncs before it acknowledges. */
public final class EmbeddedBroker implements AutoCloseable {
    public static final String READER = "reader";
    static final String HOST = "127.0.0.1";
    static final String ADMIN = "tideline";

    private final KafkaNode node;

    EmbeddedBroker(DataDirectory data, int port, LogSettings log) {
        node = new KafkaNode(data.kafka(), settings(data, port, log));
    }

    /** The value of a client's {@code sasl.jaas.config}. */
    public static String login(String user, String password) {
        return loginModule(user, password) + ";";
    }

    @Override
    public void close() {
        node.close();
    }

    private static String loginModule(String user, String password) {
        return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"" + user + "\" password=\""
                + password + "\"";
    }

    private static Properties settings(DataDirectory data, int port, LogSettings log) {
        String controller = HOST + ":" + Ports.claim(HOST, 0, "--kafka-port");
        String admin = data.adminPassword();
        String logins = loginModule(ADMIN, admin) + " user_" + ADMIN + "=\"" + admin + "\"";
        String upkeepMs = Long.toString(Math.min(15_000, log.upkeepInterval().toMillis()));
        Properties settings = new Properties();
        try (InputStream fixed = requireNonNull(EmbeddedBroker.class.getResourceAsStream("broker.properties"))) {
            settings.load(fixed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        settings.put("log.dirs", data.kafka().toAbsolutePath().toString());
        settings.put("listeners", "CLIENT://" + HOST + ":" + port + "," + KafkaNode.CONTROLLER + "://" + controller);
        settings.put("controller.quorum.voters", "1@" + controller);
        // Direct consumers must not use up the files either. Tideline's own clients need about thirty connections.
        settings.put("listener.name.client.max.connections", Long.toString(Math.max(100, OpenFiles.limit() / 32)));
        settings.put("super.users", "User:" + ADMIN);
        settings.put("listener.name.controller.plain.sasl.jaas.config", logins + ";");
        settings.put(
                "listener.name.client.plain.sasl.jaas.config",
                logins + " user_" + READER + "=\"" + data.readerPassword() + "\";");
        settings.put("log.cleaner.backoff.ms", upkeepMs);
        settings.put("log.retention.check.interval.ms", upkeepMs);
        settings.put("log.initial.task.delay.ms", upkeepMs);
        return settings;
    }
}
