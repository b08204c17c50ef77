package dev.tideline.cli.upload;

import dev.tideline.client.ErrorCode;
import dev.tideline.client.EventBatch;
import dev.tideline.client.Query;
import dev.tideline.client.TidelineClient;
import dev.tideline.client.TidelineException;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.PublishRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Sends an input in order, a batch at a time.
 *
 * <p>A batch's key is the input's name and the batch's position, and leaves the batch's content out. The server then
 * answers an identical batch as before and refuses a changed one, where a key made from content would double it.
 */
public final class Upload {
    /**
     * How far the upload has come.
     *
     * @param repeated events that an earlier run had published
     * @param throughEvent the number of the input's last event that is known to be published, or 0
     */
    public record Progress(long published, long repeated, long throughEvent, long lastSeq) {
        public static final Progress NONE = new Progress(0, 0, 0, 0);

        public long events() {
            return published + repeated;
        }
    }

    private final TidelineClient client;
    private final Input input;
    private final UUID inputId;
    private final boolean append;
    private final Consumer<String> notes;
    private final List<NumberedEvent> unsent = new ArrayList<>();
    private Progress progress = Progress.NONE;
    private long headBefore;

    /** Runs with the same {@code identity} double nothing. A note explains a long pause. */
    public Upload(TidelineClient client, Input input, byte[] identity, boolean append, Consumer<String> notes) {
        this.append = append;
        this.notes = notes;
        this.client = client;
        this.input = input;
        this.inputId = UUID.nameUUIDFromBytes(identity);
    }

    public Progress run(Consumer<Progress> listener) throws IOException {

        headBefore = client.read(Query.GET_STATE, GetStateRequest.getDefaultInstance())
                .getSeq();
        for (PublishRequest batch = nextBatch(); batch.getEventsCount() > 0; batch = nextBatch()) {
            unsent.subList(0, send(batch)).clear();
            listener.accept(progress);
        }
        return progress;
    }

    private PublishRequest nextBatch() throws IOException {
        EventBatch batch = append ? EventBatch.forAppend() : new EventBatch();
        // What is left over came from one batch and the event after it, so only that last one can fail to fit.
        for (NumberedEvent leftOver : unsent) {
            if (!batch.offer(leftOver.event())) {
                return batch.request();
            }
        }
        while (unsent.isEmpty() || input.isReady()) {
            NumberedEvent next = input.next();
            if (next == null) {
                break;
            }
            unsent.add(next);
            if (!batch.offer(next.event())) {
                break;
            }
        }
        return batch.request();
    }

    /**
     * Returns how many of the batch's events are now published. When its key is taken, the input may have grown since
     * the earlier run. The server tells only whether a request equals the first one, so each length is tried.
     */
    private int send(PublishRequest batch) {
        int size = batch.getEventsCount();
        if (accepted(batch)) {
            return size;
        }
        notes.accept(
                "Looking for where an earlier run ended, at " + unsent.get(0).position() + " or later.");
        for (int length = 1; length < size; length++) {
            if (accepted(PublishRequest.newBuilder()
                    .addAllEvents(batch.getEventsList().subList(0, length))
                    .build())) {
                return length;
            }
        }
        throw new BadLine(
                unsent.get(0).position(),
                "an earlier run began with the same event but published others from here on. Pass --from-event N"
                        + " to go on after what it published, or --name NEW to publish this input as a new one");
    }

    private boolean accepted(PublishRequest batch) {
        OperationResponse answer;
        try {
            answer = client.operate(
                    append
                            ? AppendRequest.newBuilder()
                                    .addAllEvents(batch.getEventsList())
                                    .build()
                            : batch,
                    (append ? "append-" : "publish-") + inputId + "-"
                            + (unsent.get(0).position().event() - 1));
        } catch (TidelineException refusal) {
            if (refusal.code() == ErrorCode.ALREADY_EXISTS) {
                return false;
            }
            EventBatch.Fault fault = EventBatch.Fault.of(refusal.reason()).orElseThrow(() -> refusal);
            throw new BadLine(unsent.get(fault.index()).position(), fault.reason());
        }
        int size = batch.getEventsCount();
        int repeated = answer.getFirstSeq() <= headBefore ? size : 0;
        progress = new Progress(
                progress.published() + size - repeated,
                progress.repeated() + repeated,
                unsent.get(size - 1).position().event(),
                answer.getSeq());
        return true;
    }
}
