package dev.tideline.projector.streams;

import dev.tideline.internal.Preview;
import dev.tideline.internal.Reply;
import dev.tideline.internal.ReplyBatch;
import dev.tideline.kafka.Relay;
import dev.tideline.kafka.Topics;
import dev.tideline.projector.engine.Engine;
import dev.tideline.projector.step.SavedEvent;
import java.util.List;

/** Sends a batch's replies to ingest, and its events' previews to the gateways. */
record Announcements(Relay relay, int partition) {
    private static final int RECORD_BYTES = 1024 * 1024;

    void send(String replyKey, Engine.Outcome outcome) {
        reply(replyKey, outcome);
        preview(outcome.events());
    }

    private void reply(String key, Engine.Outcome outcome) {
        List<Reply> replies = outcome.replies();
        ReplyBatch.Builder part = ReplyBatch.newBuilder();
        int bytes = 0;
        for (int index = 0; index < replies.size(); index++) {
            if (bytes > RECORD_BYTES) {
                relay.send(Topics.REPLIES, partition, key, part.build().toByteArray());
                part = ReplyBatch.newBuilder().setFirstIndex(index);
                bytes = 0;
            }
            part.addReplies(replies.get(index));
            bytes += replies.get(index).getSerializedSize();
        }
        relay.send(
                Topics.REPLIES,
                partition,
                key,
                part.setLast(true).setJobsPending(outcome.jobsPending()).build().toByteArray());
    }

    private void preview(List<SavedEvent> events) {
        Preview.Builder part = Preview.newBuilder();
        int bytes = 0;
        for (SavedEvent event : events) {
            if (bytes > 0 && bytes + event.bulkOffset() > RECORD_BYTES) {
                relay.send(Topics.PREVIEWS, partition, "", part.build().toByteArray());
                part.clear();
                bytes = 0;
            }
            part.addEvents(event.withoutBulk());
            bytes += event.bulkOffset();
        }
        if (bytes > 0) {
            relay.send(Topics.PREVIEWS, partition, "", part.build().toByteArray());
        }
    }
}
