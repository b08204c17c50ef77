package dev.tideline.gateway.store;

/** A change to stored entries that keeps their routes. */
public interface EntryChange {
    Entry apply(Entry entry);

    /** Whether a wide event is worth reading for this, judged by what stands for it in its block. */
    default boolean mayChange(Entry placeholder) {
        return true;
    }
}
