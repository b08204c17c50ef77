package dev.tideline.it;

import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.json;
import static dev.tideline.it.TestTenant.note;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tideline.cli.Tideline;
import dev.tideline.example.PrintEvents;
import dev.tideline.kafka.Offsets;
import dev.tideline.kafka.Topics;
import dev.tideline.standalone.EmbeddedBroker;
import dev.tideline.v1.DeleteRecordRequest;
import dev.tideline.v1.Envelope;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The events topic as a public interface, through the login that {@code kafka-config} prints. */
class KafkaAccessIT {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final TopicPartition EVENTS = new TopicPartition(Topics.EVENTS, 0);

    private final TestServer server = TestServer.shared();

    @Test
    void aRecordHasTheEventWithItsPayloadAndCloudEventsHeaders() throws IOException {
        TestTenant tenant = new TestTenant(server);
        String workspace = tenant.addWorkspace("north");
        Properties login = readerLogin();
        try (Consumer<byte[], byte[]> consumer = DataProbe.consumer(login)) {
            consumer.assign(List.of(EVENTS));
            consumer.seekToEnd(List.of(EVENTS));
            consumer.position(EVENTS);
            long seq = tenant.publish(
                    event("order.placed").setWorkspaceId(workspace).setPayload("{\"total\": 1.10}"));
            String id = tenant.headCursor();

            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            await().atMost(PATIENCE).pollInSameThread().until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                records.removeIf(record -> !new String(record.key(), UTF_8).equals(tenant.id + "/" + id));
                return !records.isEmpty();
            });
            assertThat(records.get(0).headers())
                    .map(header -> header.key() + "=" + new String(header.value(), UTF_8))
                    .containsExactlyInAnyOrder(
                            "ce_specversion=1.0",
                            "ce_id=" + id,
                            "ce_source=/tenants/" + tenant.id,
                            "ce_type=order.placed",
                            "content-type=application/protobuf");
            Envelope event = Envelope.parseFrom(records.get(0).value());
            assertThat(event.getSeq()).isEqualTo(seq);
            assertThat(event.getPayload()).isEqualTo("{\"total\": 1.10}");
            assertThat(event.getAudience().getWorkspaceId()).isEqualTo(workspace);
        }
    }

    @Test
    void theReaderCannotWriteOrDelete() throws IOException {
        try (Producer<byte[], byte[]> producer = new KafkaProducer<>(
                        withoutIdempotence(), new ByteArraySerializer(), new ByteArraySerializer());
                Admin admin = Admin.create(readerLogin())) {
            for (String topic : List.of(Topics.EVENTS, Topics.OPERATIONS)) {
                assertThatThrownBy(() -> producer.send(new ProducerRecord<>(topic, new byte[1], new byte[1]))
                                .get())
                        .hasCauseInstanceOf(TopicAuthorizationException.class);
            }
            assertThatThrownBy(() -> Offsets.deleteBefore(admin, EVENTS, 0))
                    .isInstanceOf(TopicAuthorizationException.class);
        }
    }

    @Test
    void theReaderSeesNoOtherTopic() throws IOException {
        for (String topic : List.of(
                Topics.OPERATIONS,
                Topics.REPLIES,
                Topics.PREVIEWS,
                Topics.SIGNALS,
                Topics.ERASURES,
                Topics.WEBHOOKS,
                Topics.CHANGELOG)) {
            try (Consumer<byte[], byte[]> consumer = DataProbe.consumer(readerLogin())) {
                assertThat(consumer.listTopics()).containsOnlyKeys(Topics.EVENTS);
                consumer.assign(List.of(new TopicPartition(topic, 0)));
                assertThatThrownBy(() -> consumer.poll(PATIENCE)).isInstanceOf(TopicAuthorizationException.class);
            }
        }
    }

    @Test
    void theReaderCannotUseTheServicesGroups() throws IOException {
        for (String group :
                List.of(Topics.PROJECTOR_APPLICATION, Topics.PROJECTOR_APPLICATION + "-any", Topics.WEBHOOK_GROUP)) {
            Properties login = readerLogin();
            login.put(ConsumerConfig.GROUP_ID_CONFIG, group);
            try (Consumer<byte[], byte[]> consumer = DataProbe.consumer(login)) {
                consumer.subscribe(List.of(Topics.EVENTS));
                assertThatThrownBy(() -> consumer.poll(PATIENCE)).isInstanceOf(GroupAuthorizationException.class);
            }
        }
    }

    @Test
    void aWrongLoginOrNoneGetsNothing() throws IOException {
        Properties login = readerLogin();
        login.put(
                SaslConfigs.SASL_JAAS_CONFIG,
                EmbeddedBroker.login("tideline", server.data().readerPassword()));
        try (Consumer<byte[], byte[]> consumer = DataProbe.consumer(login)) {
            assertThatThrownBy(consumer::listTopics).isInstanceOf(SaslAuthenticationException.class);
        }
        login.put("security.protocol", "PLAINTEXT");
        try (Consumer<byte[], byte[]> consumer = DataProbe.consumer(login)) {
            assertThatThrownBy(() -> consumer.listTopics(Duration.ofMillis(700)))
                    .isInstanceOf(TimeoutException.class);
        }
    }

    @Test
    void theGuidesExampleRuns(@TempDir Path scratch) throws IOException {
        TestTenant tenant = new TestTenant(server);
        tenant.staff.operate(note("n1", "soon gone").build());
        Path output = scratch.resolve("output");
        Process example = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        PrintEvents.class.getName(),
                        Files.writeString(scratch.resolve("kafka.properties"), printedLogin())
                                .toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            tenant.staff.operate(DeleteRecordRequest.newBuilder()
                    .setEntity("note")
                    .setId("n1")
                    .build());
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(Files.readAllLines(output))
                            .filteredOn(line -> line.startsWith(tenant.id))
                            .map(line -> line.substring(tenant.id.length()).strip())
                            .containsExactly(
                                    "1 tenant.created",
                                    "2 note.created " + json("soon gone"),
                                    "3 note.deleted",
                                    "2 was redacted"));
        } finally {
            example.destroyForcibly();
        }
    }

    @Test
    void theGuideShowsThatExample() throws IOException {
        String source = Files.readString(Path.of("src/test/java/dev/tideline/example/PrintEvents.java"));
        assertThat(Path.of("../docs/kafka.md"))
                .content(UTF_8)
                .contains(source.substring(source.indexOf("public final class")));
    }

    private Properties withoutIdempotence() throws IOException {
        Properties login = readerLogin();
        login.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, false);
        return login;
    }

    private Properties readerLogin() throws IOException {
        Properties login = new Properties();
        login.load(new StringReader(printedLogin()));
        return login;
    }

    private String printedLogin() {
        StringWriter printed = new StringWriter();
        assertThat(Tideline.commandLine()
                        .setOut(new PrintWriter(printed, true))
                        .execute("kafka-config", "--data", server.data().root().toString()))
                .isZero();
        return printed.toString();
    }
}
