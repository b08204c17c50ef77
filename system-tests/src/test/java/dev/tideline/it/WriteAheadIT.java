package dev.tideline.it;

import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.feed;
import static dev.tideline.it.TestTenant.seqs;
import static dev.tideline.it.TestTenant.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tideline.client.FeedFilter;
import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.Offsets;
import dev.tideline.kafka.Topics;
import dev.tideline.v1.Change;
import dev.tideline.v1.Envelope;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

/** The operations topic as the log that answers rest on. */
class WriteAheadIT {
    private static final TopicPartition OPERATIONS = new TopicPartition(Topics.OPERATIONS, 0);

    @Test
    void anAnswerThatWasNotCommittedSurvivesAKillAndIsReadAtOnce() throws IOException {
        try (TestServer server = new TestServer()) {
            TestTenant tenant = new TestTenant(server.startProcess());
            long seq = 0;
            for (int write = 0; write < 20; write++) {
                seq = tenant.publish(event("order.paid"));
            }
            List<Change> shown = feed(tenant.staff, "", FeedFilter.ALL);
            server.kill();
            server.startProcess();

            assertThat(state(tenant.staff).getSeq()).isEqualTo(seq);
            assertThat(feed(tenant.staff, "", FeedFilter.ALL)).isEqualTo(shown);
            assertThat(new DataProbe(server).events(tenant))
                    .extracting(Envelope::getSeq)
                    .isEqualTo(seqs(1, seq));
        }
    }

    @Test
    void operationsOutwaitAnyOutageAndGoOnceCommittedAndAMissingOneIsFatal() throws Exception {
        try (TestServer server = new TestServer("--tideline.log.erase-within=8s")) {
            TestTenant tenant = new TestTenant(server.start());
            DataProbe probe = new DataProbe(server);
            try (Admin admin = Admin.create(probe.adminLogin());
                    Producer<byte[], byte[]> producer = new KafkaProducer<>(
                            probe.adminLogin(), new ByteArraySerializer(), new ByteArraySerializer())) {
                ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, Topics.OPERATIONS);
                assertThat(KafkaClients.result(
                                        admin.describeConfigs(List.of(topic)).all())
                                .get(topic)
                                .entries())
                        .filteredOn(entry -> entry.name().startsWith("retention."))
                        .extracting(ConfigEntry::value)
                        .containsExactly("-1", "-1");

                long written = KafkaClients.result(Offsets.end(admin, OPERATIONS));
                await().atMost(Duration.ofSeconds(8)).until(() -> Offsets.start(admin, OPERATIONS) >= written);

                server.stopProjector();
                long lost = producer.send(new ProducerRecord<>(Topics.OPERATIONS, 0, null, new byte[0]))
                        .get()
                        .offset();
                Offsets.deleteBefore(admin, OPERATIONS, lost + 1);
            }
            server.stop();
            assertThatThrownBy(server::start)
                    .isInstanceOf(SetupProblem.class)
                    .hasMessageContaining("may have been acknowledged");
            server.stop();

            server.start("--tideline.projector.accept-loss=true");
            assertThat(feed(tenant.staff, "", FeedFilter.ALL))
                    .extracting(Change::getType)
                    .contains("tenant.created")
                    .hasSize(2);
        }
    }
}
