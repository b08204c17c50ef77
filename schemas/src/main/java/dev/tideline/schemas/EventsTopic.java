package dev.tideline.schemas;

import org.apache.kafka.common.header.Headers;

/** The public topic's name and record headers. The headers follow CloudEvents' Kafka binding in binary mode. */
public final class EventsTopic {
    public static final String NAME = "tideline.events";

    public static final String SPEC_VERSION_HEADER = "ce_specversion";
    /** The event's feed id. A record that replaces it adds {@code -redacted}, {@code -removed} or {@code -expired}. */
    public static final String ID_HEADER = "ce_id";
    /** {@code /tenants/} and the tenant's id. */
    public static final String SOURCE_HEADER = "ce_source";

    public static final String TYPE_HEADER = "ce_type";
    public static final String CONTENT_TYPE_HEADER = "content-type";
    /** Marks a record that repeats an earlier key in order to erase that event's content. */
    public static final String REDACTED_HEADER = "ce_redacted";

    /** That header's value on the tombstone of an event that has only grown old. On an erasure it is {@code true}. */
    public static final String EXPIRED = "expired";

    private EventsTopic() {}

    /** Whether a record replaces an earlier event, and so is not the tenant's next one. */
    public static boolean isRedaction(Headers headers) {
        return headers.lastHeader(REDACTED_HEADER) != null;
    }
}
