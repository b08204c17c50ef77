package dev.tideline.gateway.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.domain.wire.Wire;
import dev.tideline.domain.wire.WireReader;
import dev.tideline.domain.wire.WireWriter;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Envelope;
import java.util.Arrays;

/** An envelope that stays encoded. Most of what the gateway stores is its fields' bytes under other numbers. */
public final class EncodedEnvelope {
    private static final int INDEXED_FIELDS = Envelope.REDACTED_FIELD_NUMBER + 1;

    private final byte[] bytes;
    private final int offset;
    private final int length;
    /** Where each field first starts, plus one: zero for one that is absent. */
    private final int[] starts = new int[INDEXED_FIELDS];

    private final WireReader fields;
    private final String tenant;
    private final String epoch;
    private final long seq;

    /** Takes over the bytes. */
    public EncodedEnvelope(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        this.offset = offset;
        this.length = length;
        fields = new WireReader(bytes, offset, length);
        for (int field = fields.next(); field != 0; field = fields.next()) {
            if (field < INDEXED_FIELDS && starts[field] == 0) {
                starts[field] = fields.fieldOffset() + 1;
            }
        }
        tenant = string(Envelope.TENANT_FIELD_NUMBER);
        epoch = string(Envelope.EPOCH_FIELD_NUMBER);
        seq = number(Envelope.SEQ_FIELD_NUMBER);
    }

    public static EncodedEnvelope of(byte[] bytes) {
        return new EncodedEnvelope(bytes, 0, bytes.length);
    }

    public String tenant() {
        return tenant;
    }

    public String epoch() {
        return epoch;
    }

    public long seq() {
        return seq;
    }

    public long atMs() {
        return number(Envelope.AT_MS_FIELD_NUMBER);
    }

    public boolean isRedacted() {
        return find(Envelope.REDACTED_FIELD_NUMBER);
    }

    public boolean hasErasure() {
        return find(Envelope.ERASURE_FIELD_NUMBER);
    }

    public Envelope decode() {
        return Wire.decode(Envelope.parser(), bytes, offset, length);
    }

    Audience audience() {
        return find(Envelope.AUDIENCE_FIELD_NUMBER)
                ? Wire.decode(Audience.parser(), bytes, fields.offset(), fields.length())
                : Audience.getDefaultInstance();
    }

    String string(int field) {
        return find(field) ? new String(bytes, fields.offset(), fields.length(), UTF_8) : "";
    }

    long number(int field) {
        return find(field) ? fields.varint() : 0;
    }

    /** Whether both have this string or message field, with the same bytes. */
    boolean agreesWith(EncodedEnvelope other, int field) {
        return find(field)
                && other.find(field)
                && Arrays.equals(
                        bytes,
                        fields.offset(),
                        fields.offset() + fields.length(),
                        other.bytes,
                        other.fields.offset(),
                        other.fields.offset() + other.fields.length());
    }

    /** Writes each value of a string or message field under another number. Those of a list are adjacent. */
    void copy(int field, WireWriter out, int asField) {
        for (boolean more = find(field); more; more = fields.next() == field) {
            out.bytes(asField, bytes, fields.offset(), fields.length());
        }
    }

    private boolean find(int field) {
        return starts[field] != 0 && fields.nextAt(starts[field] - 1) == field;
    }
}
