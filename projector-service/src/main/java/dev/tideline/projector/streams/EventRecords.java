package dev.tideline.projector.streams;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tideline.schemas.EventsTopic;
import java.nio.ByteBuffer;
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

    public static Headers redactionHeaders(Headers original) {
        return marked(original, REDACTED);
    }

    public static Headers expiryHeaders(Headers original) {
        return marked(original, EXPIRED);
    }

    private static Headers marked(Headers original, Header mark) {
        return new RecordHeaders(original.toArray()).remove(mark.key()).add(mark);
    }

    private static Header sourceHeader(String tenant) {
        return header(EventsTopic.SOURCE_HEADER, "/tenants/" + tenant);
    }

    private static Header header(String name, String value) {
        return new RecordHeader(name, value.getBytes(US_ASCII));
    }
}
