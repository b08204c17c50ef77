package dev.tideline.projector.streams;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tideline.runtime.event.EventId;
import dev.tideline.schemas.EventsTopic;
import dev.tideline.v1.Envelope;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** The key and headers of a record on the events topic. */
public final class EventRecords {
    private static final Header SPEC_VERSION = header(EventsTopic.SPEC_VERSION_HEADER, "1.0");
    private static final Header CONTENT_TYPE = header(EventsTopic.CONTENT_TYPE_HEADER, "application/protobuf");
    private static final Header REDACTED = header(EventsTopic.REDACTED_HEADER, "true");
    private static final Header EXPIRED = header(EventsTopic.REDACTED_HEADER, EventsTopic.EXPIRED);

    private EventRecords() {}

    public static String idOf(Envelope event) {
        return new EventId(event.getEpoch(), event.getSeq()).toString();
    }

    public static byte[] key(String tenant, String id) {
        return (tenant + "/" + id).getBytes(US_ASCII);
    }

    public static String tenantOf(byte[] key) {
        String text = new String(key, US_ASCII);
        return text.substring(0, text.indexOf('/'));
    }

    public static Headers headers(Envelope event, String id) {
        return new RecordHeaders()
                .add(SPEC_VERSION)
                .add(header(EventsTopic.ID_HEADER, id))
                .add(header(EventsTopic.SOURCE_HEADER, "/tenants/" + event.getTenant()))
                .add(header(EventsTopic.TYPE_HEADER, event.getType()))
                .add(CONTENT_TYPE);
    }

    public static Headers redactionHeaders(Envelope event) {
        return headers(event, idOf(event)).add(REDACTED);
    }

    public static Headers expiryHeaders(Headers original) {
        return new RecordHeaders(original.toArray())
                .remove(EventsTopic.REDACTED_HEADER)
                .add(EXPIRED);
    }

    private static Header header(String name, String value) {
        return new RecordHeader(name, value.getBytes(US_ASCII));
    }
}
