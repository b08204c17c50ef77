package dev.tideline.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.store.PackedBytes;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.Offsets;
import dev.tideline.kafka.Topics;
import dev.tideline.standalone.DataDirectory;
import dev.tideline.standalone.EmbeddedBroker;
import dev.tideline.v1.Envelope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileReader;
import org.rocksdb.SstFileReaderIterator;
import org.rocksdb.StringAppendOperator;
import org.springframework.util.FileSystemUtils;

/** Looks behind the API of a server with one partition: at its topics, its stores and its files. */
final class DataProbe {
    static final String PROJECTOR_ROWS = "the projector's rows";
    static final String GATEWAY_ROWS = "the gateway's rows";
    static final String FILES = "raw files";

    /** The partition, the tenant and its lineage, and the block's number. */
    private static final Pattern BLOCK_KEY = Pattern.compile("(?s).{8}e[^\\xff]+\\xff[^\\xff]+\\xffb.{8}");

    private final TestServer server;
    private final Path root;

    DataProbe(TestServer server) {
        this.server = server;
        root = server.data().root();
    }

    /** For each of the texts that is anywhere, the topics and other places that hold it. */
    Map<String, Set<String>> find(Collection<String> texts) {
        return retryingIfFilesMove(() -> {
            Map<String, Set<String>> found = new TreeMap<>();
            BiConsumer<String, byte[]> search = (place, bytes) -> {
                String content = bytes == null ? "" : new String(bytes, ISO_8859_1);
                texts.stream()
                        .filter(content::contains)
                        .forEach(text -> found.computeIfAbsent(text, absent -> new TreeSet<>())
                                .add(place));
            };
            for (ConsumerRecord<byte[], byte[]> record : read(topic -> true, "read_uncommitted")) {
                search.accept(record.topic(), record.key());
                search.accept(record.topic(), record.value());
            }
            for (Path file : files("")) {
                if (file.toString().endsWith(".sst")) {
                    String place = file.startsWith(root.resolve("gateway")) ? GATEWAY_ROWS : PROJECTOR_ROWS;
                    readRows(file, search, place);
                }
                // Kafka's indexes and RocksDB's library are large and hold no data. Closing the lock file would unlock
                // it.
                if (!file.getFileName().toString().matches(".*(index(\\..*)?|\\.so)|\\.?(lock|LOCK)")) {
                    search.accept(FILES, Files.readAllBytes(file));
                }
            }
            return found;
        });
    }

    /** The tenant's records on the events topic, as a direct consumer gets them. */
    List<ConsumerRecord<byte[], byte[]>> eventRecords(TestTenant tenant) {
        return retryingIfFilesMove(() -> read(Topics.EVENTS::equals, "read_committed")).stream()
                .filter(record -> new String(record.key(), UTF_8).startsWith(tenant.id + "/"))
                .toList();
    }

    /** Without the tombstones. */
    List<Envelope> events(TestTenant tenant) {
        return eventRecords(tenant).stream()
                .filter(record -> record.value() != null)
                .map(record -> Wire.decode(Envelope.parser(), record.value()))
                .toList();
    }

    List<ConsumerRecord<byte[], byte[]>> changelog() {
        return retryingIfFilesMove(() -> read(Topics.CHANGELOG::equals, "read_committed"));
    }

    long topicBytes(String topic) {
        return bytes("kafka/" + topic + "-0", ".log");
    }

    /** {@code service} is {@code projector} or {@code gateway}. */
    long storeBytes(String service) {
        return bytes(service, ".sst");
    }

    /** Leaves the projector and the gateway nothing but Kafka to start from. */
    void restartWithEmptyDisks() {
        server.stop();
        for (String service : List.of("projector", "gateway")) {
            assertThat(FileSystemUtils.deleteRecursively(root.resolve(service).toFile()))
                    .isTrue();
        }
        server.start();
    }

    Properties adminLogin() {
        Properties login = new Properties();
        String password = DataDirectory.secretIn(root.resolve("kafka-admin-password"));
        try {
            login.put("bootstrap.servers", Files.readString(server.data().kafkaAddress()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        login.put("security.protocol", "SASL_PLAINTEXT");
        login.put("sasl.mechanism", "PLAIN");
        login.put("sasl.jaas.config", EmbeddedBroker.login("tideline", password));
        return login;
    }

    /** The arguments with which another process joins this server's Kafka. */
    Stream<String> kafkaSettings() {
        return Stream.concat(
                Stream.of("--tideline.log.partitions=1", "--tideline.log.replicas=1"),
                adminLogin().entrySet().stream()
                        .map(entry -> (entry.getKey().equals("bootstrap.servers")
                                        ? "--spring.kafka.bootstrap-servers"
                                        : "--spring.kafka.properties." + entry.getKey())
                                + "=" + entry.getValue()));
    }

    static Consumer<byte[], byte[]> consumer(Properties config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** The topics trail the answers. */
    void awaitCommit() {
        TopicPartition operations = new TopicPartition(Topics.OPERATIONS, 0);
        try (Admin admin = Admin.create(adminLogin())) {
            assertThat(Offsets.awaitCommit(
                            admin,
                            operations,
                            KafkaClients.result(Offsets.end(admin, operations)),
                            Duration.ofSeconds(20)))
                    .isTrue();
        }
    }

    private List<ConsumerRecord<byte[], byte[]>> read(Predicate<String> topics, String isolation) {
        awaitCommit();
        Properties config = adminLogin();
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, isolation);
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10);
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (Consumer<byte[], byte[]> consumer = consumer(config)) {
            consumer.assign(consumer.listTopics().keySet().stream()
                    .filter(topics)
                    .map(topic -> new TopicPartition(topic, 0))
                    .toList());
            consumer.endOffsets(consumer.assignment()).forEach((partition, end) -> {
                while (consumer.position(partition) < end) {
                    consumer.poll(Duration.ofMillis(50)).forEach(records::add);
                }
            });
        }
        return records;
    }

    /** File by file, which also shows the rows that a newer file overwrites or deletes. */
    private static void readRows(Path file, BiConsumer<String, byte[]> search, String place) throws RocksDBException {
        try (StringAppendOperator appending = new StringAppendOperator("");
                Options options = new Options().setMergeOperator(appending);
                ReadOptions reading = new ReadOptions();
                SstFileReader table = new SstFileReader(options)) {
            table.open(file.toString());
            try (SstFileReaderIterator rows = table.newIterator(reading)) {
                for (rows.seekToFirst(); rows.isValid(); rows.next()) {
                    search.accept(place, rows.key());
                    boolean packed = place.equals(GATEWAY_ROWS)
                            && BLOCK_KEY
                                    .matcher(new String(rows.key(), ISO_8859_1))
                                    .matches();
                    search.accept(place, packed ? PackedBytes.unpack(rows.value()) : rows.value());
                }
                rows.status();
            }
        }
    }

    private long bytes(String directory, String kind) {
        return retryingIfFilesMove(() -> files(directory)).stream()
                .filter(file -> file.getFileName().toString().contains(kind))
                .mapToLong(file -> file.toFile().length())
                .sum();
    }

    private List<Path> files(String directory) throws IOException {
        try (Stream<Path> paths = Files.walk(root.resolve(directory))) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }

    /** Compaction renames and deletes files under a look, which then starts again rather than miss one. */
    private static <T> T retryingIfFilesMove(Callable<T> look) {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(30))
                .ignoreExceptionsMatching(e ->
                        e instanceof IOException || e instanceof UncheckedIOException || e instanceof RocksDBException)
                .until(look, Objects::nonNull);
    }
}
