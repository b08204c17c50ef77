package dev.tideline.trial;

import static java.util.Comparator.comparingDouble;

import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.Topics;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.awaitility.Awaitility;
import org.springframework.util.FileSystemUtils;

/** The processes of {@code scripts/local-cluster}, and what can be done to them. */
final class LocalCluster implements AutoCloseable {
    static final int PARTITIONS = 4;
    static final List<String> BROKERS = List.of("broker-1", "broker-2", "broker-3");
    static final List<String> PROJECTORS = List.of("projector-1", "projector-2");
    static final List<String> INGESTS = List.of("ingest-1", "ingest-2");
    static final List<String> GATEWAYS = List.of("gateway-1", "gateway-2");
    static final List<String> WEBHOOKS = List.of("webhooks-1", "webhooks-2");
    static final String PROXY = "proxy";

    private static final int METRICS_PORT_OFFSET = 100;

    private final Path directory;
    private final Properties secrets = new Properties();
    private final Map<String, URI> addresses = new HashMap<>();

    final Network network = new Network();
    private final Map<String, SteppedClock> clocks = new HashMap<>();

    LocalCluster(Path directory) {
        this.directory = directory;
    }

    SteppedClock clockOf(String node) {
        return clocks.computeIfAbsent(node, absent -> new SteppedClock(directory.resolve(node + ".clock")));
    }

    void start() throws IOException {
        // The nodes would outlive an interrupted run.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        script("addresses")
                .lines()
                .map(line -> line.split(" +", 2))
                .forEach(columns -> addresses.put(columns[0], URI.create("http://" + columns[1])));
        addresses.keySet().stream().filter(node -> !node.equals(PROXY)).forEach(node -> {
            network.add(node, addresses.get(node).getHost());
            clockOf(node);
        });
        for (String node : clocks.keySet()) {
            Files.write(
                    directory.resolve(node + ".env"),
                    clockOf(node).environment().entrySet().stream()
                            .map(entry -> entry.getKey() + "='" + entry.getValue() + "'")
                            .toList());
        }
        script("start");
        try (Reader file = Files.newBufferedReader(directory.resolve("secrets"))) {
            secrets.load(file);
        }
    }

    Site site() {
        return new Site(
                withProxy(INGESTS),
                withProxy(GATEWAYS),
                secrets.getProperty("TIDELINE_AUTH_SECRET"),
                PARTITIONS,
                reader(),
                Network.OWN_HOST);
    }

    /** The settings of a Kafka client that may read the events topic. */
    Properties reader() {
        return Site.readerLogin(
                BROKERS.stream().map(node -> addresses.get(node).getAuthority()).collect(Collectors.joining(",")),
                secrets.getProperty("KAFKA_READER_PASSWORD"));
    }

    void start(String... nodes) {
        script(Stream.concat(Stream.of("start"), Stream.of(nodes)).toArray(String[]::new));
    }

    void stop(String node) {
        script("stop", node);
    }

    void signal(String name, String node) {
        try {
            Commands.signal(
                    name,
                    Long.parseLong(
                            Files.readString(directory.resolve(node + ".pid")).strip()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns once the process is gone. */
    void kill(String node) {
        signal("KILL", node);
        stop(node);
    }

    void wipe(String node) {
        if (!FileSystemUtils.deleteRecursively(directory.resolve(node).toFile())) {
            throw new IllegalStateException(node + " has no disk to wipe");
        }
    }

    String leaderOf(int partition) {
        try (Admin admin = Admin.create(reader())) {
            return "broker-"
                    + events(admin).partitions().get(partition).leader().id();
        }
    }

    /** The one that owns more partitions. */
    String activeProjector() {
        return greatest(PROJECTORS, "tideline_projector_partitions");
    }

    /** The one that serves more webhooks. */
    String activeWebhookService() {
        return greatest(WEBHOOKS, "tideline_webhooks_served");
    }

    /** Three replicas outlive one broker at a time, so the next fault waits for this. */
    void awaitReplicasInSync() {
        try (Admin admin = Admin.create(reader())) {
            Awaitility.await("replicas in sync")
                    .atMost(Workload.PATIENCE)
                    .pollInterval(Duration.ofMillis(250))
                    .ignoreExceptions()
                    .until(() -> events(admin).partitions().stream()
                            .allMatch(partition -> partition.isr().size() == BROKERS.size()));
        }
    }

    @Override
    public synchronized void close() {
        script("stop");
        network.close();
    }

    private static TopicDescription events(Admin admin) {
        return KafkaClients.result(admin.describeTopics(List.of(Topics.EVENTS)).allTopicNames())
                .get(Topics.EVENTS);
    }

    private String greatest(List<String> nodes, String metric) {
        return nodes.stream()
                .max(comparingDouble(node -> Commands.metric(
                        addresses.get(node).getHost(), addresses.get(node).getPort() + METRICS_PORT_OFFSET, metric)))
                .orElseThrow();
    }

    private List<URI> withProxy(List<String> nodes) {
        return Stream.concat(nodes.stream(), Stream.of(PROXY))
                .map(addresses::get)
                .toList();
    }

    private String script(String... arguments) {
        ProcessBuilder command = new ProcessBuilder(
                Commands.PROJECT.resolve("scripts/local-cluster").toString());
        command.command().addAll(List.of(arguments));
        command.environment().put("TIDELINE_CLUSTER_DIR", directory.toString());
        command.environment().putIfAbsent("TIDELINE_CLUSTER_PORT", "18080");
        command.environment().put("TIDELINE_CLUSTER_NETNS", Network.NAME);
        command.environment().put("TIDELINE_CLUSTER_SUBNET", Network.SUBNET);
        command.environment().put("TIDELINE_LOG_ERASEWITHIN", FaultLog.ERASE_WITHIN.toSeconds() + "s");
        command.environment().put("TIDELINE_WEBHOOKS_ALLOWEDNETWORKS", Network.OWN_HOST);
        return Commands.run(command);
    }
}
