package dev.tideline.gateway.feed;

import com.google.protobuf.Descriptors;
import dev.tideline.gateway.store.Block;
import dev.tideline.runtime.json.JsonBytes;
import dev.tideline.v1.Actor;
import dev.tideline.v1.Change;
import dev.tideline.v1.ChangeData;
import java.util.Arrays;

/**
 * Writes stored feed items as the feed's JSON (snake_case, every key, nulls) straight from their protobuf bytes. Events
 * that were published together differ only in id and data, so what lies between is copied from the item before.
 */
public final class ItemWriter {
    private static final byte[] NULL = JsonBytes.literal("null");
    private static final byte[] ID = JsonBytes.literal("{\"id\":");
    private static final byte[] OBJECT_IDS = JsonBytes.literal(",\"data\":{\"object_ids\":[");
    private static final byte[] CHANGED_FIELDS = JsonBytes.literal("],\"changed_fields\":[");
    private static final byte[] REQUEST_ID = JsonBytes.literal("]},\"request_id\":");
    private static final byte[][] KEYS = keysOf(Change.getDescriptor(), ",");
    private static final byte[][] ACTOR_KEYS = keysOf(Actor.getDescriptor(), "{");

    private final JsonBytes out;
    private byte[] wire = new byte[0];
    private int at;
    private int end;

    private byte[] sharedWire = new byte[0];
    private int sharedAt;
    private int sharedLength;
    private int sharedJsonAt;
    private int sharedJsonLength;

    public ItemWriter(JsonBytes out) {
        this.out = out;
    }

    public void write(Block block, int slot) {
        wire = block.bytes();
        at = block.itemOffset(slot);
        end = at + block.itemLength(slot);
        text(ID, Change.ID_FIELD_NUMBER);
        if (repeatsShared()) {
            out.repeat(sharedJsonAt, sharedJsonLength);
            at += sharedLength;
        } else {
            writeShared();
        }
        int itemEnd = enter(Change.DATA_FIELD_NUMBER);
        list(OBJECT_IDS, ChangeData.OBJECT_IDS_FIELD_NUMBER);
        list(CHANGED_FIELDS, ChangeData.CHANGED_FIELDS_FIELD_NUMBER);
        end = itemEnd;
        text(REQUEST_ID, Change.REQUEST_ID_FIELD_NUMBER);
        out.raw('}');
    }

    private boolean repeatsShared() {
        int dataAt = at + sharedLength;
        return sharedLength > 0
                && dataAt < end
                && wire[dataAt] >> 3 == Change.DATA_FIELD_NUMBER
                && Arrays.equals(wire, at, dataAt, sharedWire, sharedAt, sharedAt + sharedLength);
    }

    private void writeShared() {
        sharedWire = wire;
        sharedAt = at;
        sharedJsonAt = out.size();
        for (int field = Change.OBJECT_FIELD_NUMBER; field < Change.DATA_FIELD_NUMBER; field++) {
            if (field == Change.SCHEMA_VERSION_FIELD_NUMBER) {
                out.raw(KEYS[field]).number(take(field) ? varint() : 0);
            } else if (field == Change.ACTOR_FIELD_NUMBER) {
                out.raw(KEYS[field]);
                int itemEnd = enter(field);
                for (int part = 1; part < ACTOR_KEYS.length; part++) {
                    text(ACTOR_KEYS[part], part);
                }
                end = itemEnd;
                out.raw('}');
            } else {
                text(KEYS[field], field);
            }
        }
        sharedLength = at - sharedAt;
        sharedJsonLength = out.size() - sharedJsonAt;
    }

    private void text(byte[] key, int field) {
        out.raw(key);
        if (take(field)) {
            string();
        } else {
            out.raw(NULL);
        }
    }

    private void list(byte[] opening, int field) {
        out.raw(opening);
        for (boolean first = true; take(field); first = false) {
            if (!first) {
                out.raw(',');
            }
            string();
        }
    }

    private void string() {
        int length = (int) varint();
        out.string(wire, at, length);
        at += length;
    }

    /** Narrows reading to a nested message, and returns the end to restore. */
    private int enter(int field) {
        int outerEnd = end;
        int length = take(field) ? (int) varint() : 0;
        end = at + length;
        return outerEnd;
    }

    /** Steps over the next tag if it is this field's. Every field here has a one-byte tag. */
    private boolean take(int field) {
        boolean present = at < end && wire[at] >> 3 == field;
        at += present ? 1 : 0;
        return present;
    }

    private long varint() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = wire[at++];
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    /** Each field's JSON key with what goes before it, by field number. */
    private static byte[][] keysOf(Descriptors.Descriptor type, String beforeFirst) {
        byte[][] keys = new byte[type.getFields().size() + 1][];
        type.getFields()
                .forEach(field -> keys[field.getNumber()] =
                        JsonBytes.literal((field.getIndex() == 0 ? beforeFirst : ",") + '"' + field.getName() + "\":"));
        return keys;
    }
}
