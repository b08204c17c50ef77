package dev.tideline.it;

import static dev.tideline.it.TestTenant.after;
import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.feed;
import static dev.tideline.it.TestTenant.history;
import static dev.tideline.it.TestTenant.note;
import static dev.tideline.it.TestTenant.records;
import static dev.tideline.it.TestTenant.say;
import static dev.tideline.it.TestTenant.state;
import static dev.tideline.it.TestTenant.unsay;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tideline.client.FeedFilter;
import dev.tideline.client.TidelineClient;
import dev.tideline.client.TidelineException;
import dev.tideline.internal.Caller;
import dev.tideline.internal.OperationBatch;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.Topics;
import dev.tideline.standalone.Service;
import dev.tideline.v1.DeleteRecordRequest;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;

/** A clock that was wrong, and disks that were away while Kafka forgot. */
class TimeAwayIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final String ERASE_WITHIN = "--tideline.log.erase-within=8s";

    @AutoClose
    private final TestServer server = new TestServer(
            ERASE_WITHIN,
            "--spring.kafka.streams.properties.num.standby.replicas=1",
            "--spring.kafka.streams.properties.acceptable.recovery.lag=0");

    private final DataProbe probe = new DataProbe(server);

    @TempDir
    Path away;

    @Test
    void aWriteWhileTheClockWasFastStopsNobody() throws Exception {
        TestTenant tenant = new TestTenant(server.start());
        Instant fast = Instant.now().plus(Duration.ofHours(3));
        writeAt(fast, tenant);
        await().atMost(PATIENCE).until(() -> state(tenant.staff).getSeq() == 2);

        TidelineClient ann = tenant.addMember("ann");
        Message doomed = say(ann, tenant.addChannel("general"), "soon gone");
        unsay(ann, doomed.getId());

        assertThat(doomed.getCreatedAtMs()).isEqualTo(fast.toEpochMilli());
        assertThat(Instant.parse(feed(ann, "", FeedFilter.ALL).get(0).getOccurredAt()))
                .isBeforeOrEqualTo(Instant.now());
        assertThat(new TestTenant(server).publish(event("order.paid"))).isEqualTo(2);
        await().atMost(PATIENCE).until(() -> probe.events(tenant).stream().anyMatch(Envelope::getRedacted));
    }

    @Test
    void storesThatMissedTheTombstonesServeNothingThatWasTakenAway() throws IOException {
        TestTenant tenant = new TestTenant(server.start());
        TidelineClient ann = tenant.addMember("ann");
        String workspace = tenant.addWorkspace("north");
        tenant.grant("ann", workspace, "");
        tenant.staff.operate(note("revoked", "hidden").setWorkspaceId(workspace).build());
        tenant.staff.operate(note("erased-record", "gone").setMemberId("ann").build());
        Message doomed = say(ann, tenant.addChannel("general"), "soon gone");
        assertThat(tenant.replay("ann", after(0)).toString()).contains(doomed.getText());
        server.stop();
        copyStores(server.data().root(), away);

        server.start();
        tenant.revoke("ann", workspace, "");
        tenant.staff.operate(DeleteRecordRequest.newBuilder()
                .setEntity("note")
                .setId("erased-record")
                .build());
        unsay(ann, doomed.getId());
        await().atMost(PATIENCE).until(() -> probe.changelog().stream().allMatch(row -> row.value() != null));
        assertAStandbyIsRebuilt();
        server.stop();
        copyStores(away, server.data().root());
        server.start();

        await().atMost(PATIENCE)
                .ignoreException(TidelineException.class)
                .until(() -> state(ann).hasMe());
        assertThat(records(ann)).isEmpty();
        assertThat(history(ann, doomed.getChannelId())).isEmpty();
        assertThat(tenant.replay("ann", after(0)).toString()).doesNotContain(doomed.getText());
        assertThat(records(tenant.staff)).singleElement().returns("revoked", record -> record.getId());
    }

    /** A second projector starts from the old store, and never becomes active. */
    private void assertAStandbyIsRebuilt() throws IOException {
        Path state = away.resolve("standby");
        Path task = Path.of(Topics.PROJECTOR_APPLICATION, "0_0");
        FileSystemUtils.copyRecursively(away.resolve("projector").resolve(task), state.resolve(task));
        Path database = state.resolve(task).resolve("rocksdb").resolve(Topics.PROJECTOR_STORE);
        Path witness = Files.createFile(database.resolve("witness"));
        Stream<String> settings = Stream.of(
                "--server.port=" + TestServer.freePort(),
                "--tideline.projector.data=" + state.toUri(),
                "--tideline.internal.secret=" + UUID.randomUUID(),
                ERASE_WITHIN);

        ConfigurableApplicationContext standby = Service.PROJECTOR
                .application()
                .registerShutdownHook(false)
                .run(Stream.concat(settings, probe.kafkaSettings()).toArray(String[]::new));
        try (standby) {
            await().atMost(PATIENCE).until(() -> Files.notExists(witness) && Files.exists(database.resolve("CURRENT")));
        }
    }

    private static void copyStores(Path from, Path to) throws IOException {
        for (String store : List.of("projector", "gateway")) {
            FileSystemUtils.deleteRecursively(to.resolve(store));
            FileSystemUtils.copyRecursively(from.resolve(store), to.resolve(store));
        }
    }

    /** The broker's clock cannot be set from here, so for one batch it takes the writer's word for the time. */
    private void writeAt(Instant time, TestTenant tenant) throws Exception {
        OperationBatch.Builder batch = OperationBatch.newBuilder().setReplyKey("nobody");
        batch.addOperationsBuilder()
                .setCaller(Caller.newBuilder()
                        .setTenant(tenant.id)
                        .setStaff(true)
                        .setIssuedAtEpochSecond(time.getEpochSecond()))
                .getPublishBuilder()
                .addEvents(event("clock.fast"));
        try (Admin admin = Admin.create(probe.adminLogin());
                Producer<byte[], byte[]> producer =
                        new KafkaProducer<>(probe.adminLogin(), new ByteArraySerializer(), new ByteArraySerializer())) {
            setTimestampType(admin, "CreateTime");
            producer.send(new ProducerRecord<>(
                            Topics.OPERATIONS,
                            0,
                            time.toEpochMilli(),
                            null,
                            batch.build().toByteArray()))
                    .get();
            setTimestampType(admin, "LogAppendTime");
        }
    }

    private static void setTimestampType(Admin admin, String type) {
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, Topics.OPERATIONS);
        ConfigEntry entry = new ConfigEntry("message.timestamp.type", type);
        KafkaClients.result(admin.incrementalAlterConfigs(
                        Map.of(topic, List.of(new AlterConfigOp(entry, AlterConfigOp.OpType.SET))))
                .all());
        await().until(() -> KafkaClients.result(
                        admin.describeConfigs(List.of(topic)).all())
                .get(topic)
                .get(entry.name())
                .value()
                .equals(type));
    }
}
