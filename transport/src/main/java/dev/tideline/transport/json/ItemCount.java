package dev.tideline.transport.json;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.tideline.domain.failure.Refusal;

/** Counts a request's items while it is decoded, which keeps 4 MiB of empty ones from filling the heap. No request may have this many. */
public final class ItemCount {
    private static final int MOST = 100_000;

    private int objects;

    /** Takes note of the latest item of a list or map, which now has so many. */
    public void add(FieldDescriptor field, int size) {
        if (size > MOST) {
            throw Refusal.invalid(
                    field.getName() + " has more than 100,000 items, which is over the limit of any list");
        }
        if (field.getType() == FieldDescriptor.Type.MESSAGE && ++objects > MOST) {
            throw Refusal.invalid(
                    field.getName() + " takes the request past 100,000 objects, which is over the limit of any");
        }
    }
}
