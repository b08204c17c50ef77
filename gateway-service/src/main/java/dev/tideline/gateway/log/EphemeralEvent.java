package dev.tideline.gateway.log;

import dev.tideline.v1.Event;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Typing or presence on its way to open streams: never saved, and encoded once for each format that wants it. */
public final class EphemeralEvent {
    private final List<Event> events;
    private final Map<Function<Event, byte[]>, byte[]> encodings = new ConcurrentHashMap<>();

    public EphemeralEvent(List<Event> events) {
        this.events = events;
    }

    public boolean isPresence() {
        return events.get(0).hasPresence();
    }

    /** The encoder is the key of its result, so each format must pass the same one. */
    public byte[] encodedBy(Function<Event, byte[]> encoder) {
        return encodings.computeIfAbsent(encoder, absent -> {
            ByteArrayOutputStream frames = new ByteArrayOutputStream();
            events.forEach(event -> frames.writeBytes(encoder.apply(event)));
            return frames.toByteArray();
        });
    }
}
