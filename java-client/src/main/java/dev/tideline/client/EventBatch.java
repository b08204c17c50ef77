package dev.tideline.client;

import com.google.protobuf.CodedOutputStream;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.PublishRequest;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gathers as many events as one Publish or Append takes: 1,000, in 4 MiB. */
public final class EventBatch {
    private static final int MAX_EVENTS = 1_000;
    private static final int MAX_BYTES = 4 << 20;
    private static final Pattern NAMES_AN_EVENT = Pattern.compile("events\\[(\\d{1,3})][.:]? ?(.*)", Pattern.DOTALL);

    private final PublishRequest.Builder request = PublishRequest.newBuilder();
    private long bytes;
    private int objectIdsLeft = Integer.MAX_VALUE;

    /** One that also keeps to an Append's 10,000 object ids. */
    public static EventBatch forAppend() {
        EventBatch batch = new EventBatch();
        batch.objectIdsLeft = 10_000;
        return batch;
    }

    /** The one event for which a Publish was refused, by its index in the request. */
    public record Fault(int index, String reason) {
        public static Optional<Fault> of(String refusal) {
            Matcher named = NAMES_AN_EVENT.matcher(refusal);
            return named.matches()
                    ? Optional.of(new Fault(Integer.parseInt(named.group(1)), named.group(2)))
                    : Optional.empty();
        }
    }

    /** Whether a request with only this event is small enough. */
    public static boolean fitsAlone(NewEvent event) {
        return encodedSize(event) <= MAX_BYTES;
    }

    /** Adds the event if there is room. An empty batch takes any event, and leaves its refusal to the server. */
    public boolean offer(NewEvent event) {
        long grown = bytes + encodedSize(event);
        if (size() == MAX_EVENTS || (size() > 0 && (grown > MAX_BYTES || event.getObjectIdsCount() > objectIdsLeft))) {
            return false;
        }
        request.addEvents(event);
        bytes = grown;
        objectIdsLeft -= event.getObjectIdsCount();
        return true;
    }

    public int size() {
        return request.getEventsCount();
    }

    public PublishRequest request() {
        return request.build();
    }

    private static int encodedSize(NewEvent event) {
        return CodedOutputStream.computeMessageSize(PublishRequest.EVENTS_FIELD_NUMBER, event);
    }
}
