package dev.tideline.projector.streams;

import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Offsets;
import dev.tideline.kafka.TopicSetup;
import dev.tideline.kafka.Topics;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;

/** Prepares the topics, and refuses to run beside events whose state is gone, which would give their seqs out again. */
public final class StateCheck {
    private StateCheck() {}

    public static void prepareTopics(TopicSetup topics, Admin admin, LogSettings log) {
        topics.ensure(Topics.ALL);
        topics.reconfigure(Topics.ALL);
        for (int partition = 0; partition < log.partitions(); partition++) {
            if (!isEmpty(admin, Topics.EVENTS, partition) && isEmpty(admin, Topics.CHANGELOG, partition)) {
                throw new SetupProblem(Topics.EVENTS + " has events in partition " + partition + " but "
                        + Topics.CHANGELOG + " has no state for them: restore that topic");
            }
        }
    }

    private static boolean isEmpty(Admin admin, String topic, int partition) {
        return KafkaClients.result(Offsets.end(admin, new TopicPartition(topic, partition))) == 0;
    }
}
