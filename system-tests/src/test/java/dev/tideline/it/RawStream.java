package dev.tideline.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.v1.Event;
import dev.tideline.v1.SubscribeRequest;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** One Subscribe call that reads only when it is asked to, and never reconnects. */
final class RawStream implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final int END_OF_STREAM = 2;

    private final HttpURLConnection connection;
    private final DataInputStream frames;

    /** The server has sent its last frame, whose JSON is the message. */
    static final class Ended extends RuntimeException {
        private static final long serialVersionUID = 1;

        Ended(String json) {
            super(json);
        }
    }

    RawStream(TestServer server, String token, SubscribeRequest request) {
        try {
            connection = (HttpURLConnection) URI.create(server.url() + "/tideline.v1.ServerService/Subscribe")
                    .toURL()
                    .openConnection();
            connection.setRequestProperty("Authorization", "Bearer " + token);
            connection.setRequestProperty("Content-Type", "application/connect+proto");
            connection.setReadTimeout((int) PATIENCE.toMillis());
            connection.setDoOutput(true);
            try (DataOutputStream body = new DataOutputStream(connection.getOutputStream())) {
                body.writeByte(0);
                body.writeInt(request.getSerializedSize());
                request.writeTo(body);
            }
            frames = new DataInputStream(connection.getInputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String header(String name) {
        return connection.getHeaderField(name);
    }

    Event next() {
        try {
            int flags = frames.readByte();
            byte[] frame = frames.readNBytes(frames.readInt());
            if (flags == END_OF_STREAM) {
                throw new Ended(new String(frame, UTF_8));
            }
            return Event.parseFrom(frame);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The frames up to the first that matches, which is the last of them. Heartbeats on the way are left out. */
    List<Event> through(Predicate<Event> last) {
        Instant deadline = Instant.now().plus(PATIENCE);
        List<Event> events = new ArrayList<>();
        while (Instant.now().isBefore(deadline)) {
            Event event = next();
            if (last.test(event)) {
                events.add(event);
                return events;
            }
            if (!event.hasHeartbeat()) {
                events.add(event);
            }
        }
        throw new AssertionError("The awaited frame did not come");
    }

    Event first(Predicate<Event> wanted) {
        List<Event> events = through(wanted);
        return events.get(events.size() - 1);
    }

    List<Event> replay() {
        List<Event> events = through(Event::getCaughtUp);
        return events.subList(0, events.size() - 1);
    }

    void assertEndsWith(String code) {
        assertThatThrownBy(() -> through(event -> false))
                .isInstanceOf(Ended.class)
                .hasMessageContaining("\"code\":\"" + code + "\"");
    }

    @Override
    public void close() {
        connection.disconnect();
    }
}
