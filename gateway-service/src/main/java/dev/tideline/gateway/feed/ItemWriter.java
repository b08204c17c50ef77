package dev.tideline.gateway.feed;

import com.google.protobuf.Descriptors;
import dev.tideline.domain.wire.WireReader;
import dev.tideline.gateway.store.Block;
import dev.tideline.transport.json.JsonBytes;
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

    private byte[] sharedWire = new byte[0];
    private int sharedAt;
    private int sharedLength;
    private int sharedJsonAt;
    private int sharedJsonLength;

    public ItemWriter(JsonBytes out) {
        this.out = out;
    }

    public void write(Block block, int slot) {
        WireReader item = new WireReader(block.bytes(), block.itemOffset(slot), block.itemLength(slot));
        item.next();
        text(ID, item, Change.ID_FIELD_NUMBER);
        if (repeatsShared(item, block.itemOffset(slot) + block.itemLength(slot))) {
            out.repeat(sharedJsonAt, sharedJsonLength);
            item.nextAt(item.fieldOffset() + sharedLength);
        } else {
            writeShared(item);
        }
        WireReader data = enter(item, Change.DATA_FIELD_NUMBER);
        list(OBJECT_IDS, data, ChangeData.OBJECT_IDS_FIELD_NUMBER);
        list(CHANGED_FIELDS, data, ChangeData.CHANGED_FIELDS_FIELD_NUMBER);
        text(REQUEST_ID, item, Change.REQUEST_ID_FIELD_NUMBER);
        out.raw('}');
    }

    /** The comparison takes in the tag of the data, so that the shared part cannot be only the start of a longer one. */
    private boolean repeatsShared(WireReader item, int itemEnd) {
        int from = item.fieldOffset();
        return sharedLength > 0
                && from + sharedLength < itemEnd
                && Arrays.equals(
                        item.bytes(), from, from + sharedLength + 1, sharedWire, sharedAt, sharedAt + sharedLength + 1);
    }

    private void writeShared(WireReader item) {
        sharedWire = item.bytes();
        sharedAt = item.fieldOffset();
        sharedJsonAt = out.size();
        for (int field = Change.OBJECT_FIELD_NUMBER; field < Change.DATA_FIELD_NUMBER; field++) {
            if (field == Change.SCHEMA_VERSION_FIELD_NUMBER) {
                out.raw(KEYS[field]).number(item.varint());
                item.next();
            } else if (field == Change.ACTOR_FIELD_NUMBER) {
                out.raw(KEYS[field]);
                WireReader actor = enter(item, field);
                for (int part = 1; part < ACTOR_KEYS.length; part++) {
                    text(ACTOR_KEYS[part], actor, part);
                }
                out.raw('}');
            } else {
                text(KEYS[field], item, field);
            }
        }
        sharedLength = item.fieldOffset() - sharedAt;
        sharedJsonLength = out.size() - sharedJsonAt;
    }

    private void text(byte[] key, WireReader in, int field) {
        out.raw(key);
        if (in.number() == field) {
            takeString(in);
        } else {
            out.raw(NULL);
        }
    }

    private void list(byte[] opening, WireReader in, int field) {
        out.raw(opening);
        for (boolean first = true; in.number() == field; first = false) {
            if (!first) {
                out.raw(',');
            }
            takeString(in);
        }
    }

    private void takeString(WireReader in) {
        out.string(in.bytes(), in.offset(), in.length());
        in.next();
    }

    /** Steps over a message field, and returns a reader at its first field. */
    private static WireReader enter(WireReader in, int field) {
        boolean present = in.number() == field;
        WireReader nested = present ? in.nested() : new WireReader(in.bytes(), 0, 0);
        nested.next();
        if (present) {
            in.next();
        }
        return nested;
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
