package dev.tideline.transport.capacity;

/**
 * One process's budgets of bytes, each a share of its heap.
 *
 * @param calls open calls, streams and long polls, and what their readers may see
 * @param requests request bodies, from their first byte until they are answered
 * @param responses answers that their readers have yet to take
 */
public record Capacity(SharedBudget calls, SharedBudget requests, SharedBudget responses) {
    /** The heap that an open call takes, with its connection. */
    public static final int CALL_BYTES = 10 * 1024;

    public static Capacity of(long heapBytes) {
        return new Capacity(
                new SharedBudget("memory for open calls and streams", () -> heapBytes / 5),
                new SharedBudget("memory for requests", () -> heapBytes / 12),
                new SharedBudget("memory for answers that are not read yet", () -> heapBytes / 8));
    }

    public static long heapBytes() {
        return Runtime.getRuntime().maxMemory();
    }

    public long usedBytes() {
        return calls.used() + requests.used() + responses.used();
    }
}
