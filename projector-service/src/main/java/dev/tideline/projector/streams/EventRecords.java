package dev.tideline.projector.streams;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tideline.schemas.EventsTopic;
import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** The key and headers of a record on the events topic. */
public final class EventRecords {
    private static final Header SPEC_VERSION = header(EventsTopic.SPEC_VERSION_HEADER, "1.0");
    private static final Header CONTENT_TYPE = header(EventsTopic.CONTENT_TYPE_HEADER, "application/protobuf");
    private static final Header REDACTED = header(EventsTopic.REDACTED_HEADER, "true");
    private static final Header EXPIRED = header(EventsTopic.REDACTED_HEADER, EventsTopic.EXPIRED);

    // Neighbouring events mostly share these.
    private String tenant = "";
    private Header source = sourceHeader(tenant);
    private String type = "";
    private Header typeHeader = header(EventsTopic.TYPE_HEADER, type);

    static byte[] key(String tenant, byte[] id) {
        return ByteBuffer.allocate(tenant.length() + 1 + id.length)
                .put(tenant.getBytes(US_ASCII))
                .put((byte) '/')
                .put(id)
                .array();
    }

    public static String tenantOf(byte[] key) {
        String text = new String(key, US_ASCII);
        return text.substring(0, text.indexOf('/'));
    }

    Headers headers(String eventTenant, String eventType, byte[] id) {
        if (!eventTenant.equals(tenant)) {
            tenant = eventTenant;
            source = sourceHeader(tenant);
        }
        if (!eventType.equals(type)) {
            type = eventType;
            typeHeader = header(EventsTopic.TYPE_HEADER, type);
        }
        return new RecordHeaders(new Header[] {
            SPEC_VERSION, new RecordHeader(EventsTopic.ID_HEADER, id), source, typeHeader, CONTENT_TYPE
        });
    }

    /** The record that takes an event's content away, or with a null value the event itself. */
    public static ProducerRecord<byte[], byte[]> redaction(
            ConsumerRecord<byte[], byte[]> original, byte @Nullable [] value) {
        return replacement(original, value, REDACTED, value == null ? "removed" : "redacted");
    }

    public static ProducerRecord<byte[], byte[]> expiry(ConsumerRecord<byte[], byte[]> original) {
        return replacement(original, null, EXPIRED, EventsTopic.EXPIRED);
    }

    /** It has an id of its own, as a CloudEvents consumer drops what repeats a source and id. */
    private static ProducerRecord<byte[], byte[]> replacement(
            ConsumerRecord<byte[], byte[]> original, byte @Nullable [] value, Header mark, String kind) {
        String key = new String(original.key(), US_ASCII);
        Header id = header(EventsTopic.ID_HEADER, key.substring(key.indexOf('/') + 1) + "-" + kind);
        Headers headers = new RecordHeaders(original.headers().toArray())
                .remove(id.key())
                .add(id)
                .remove(mark.key())
                .add(mark);
        return new ProducerRecord<>(original.topic(), original.partition(), original.key(), value, headers);
    }

    private static Header sourceHeader(String tenant) {
        return header(EventsTopic.SOURCE_HEADER, "/tenants/" + tenant);
    }

    private static Header header(String name, String value) {
        return new RecordHeader(name, value.getBytes(US_ASCII));
    }
}
