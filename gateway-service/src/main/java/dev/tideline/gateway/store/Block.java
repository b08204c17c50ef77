package dev.tideline.gateway.store;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tideline.gateway.rows.Route;
import dev.tideline.transport.rpc.Frames;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The events of 64 consecutive seqs, kept encoded. A block grows by appending entries, in any order. Each is:
 *
 * <pre>
 * slot (1)  at_ms (8)  route length (4)  rest length (4)  item length (4)  route  rest
 * </pre>
 *
 * A route of length {@code ~slot} repeats that of an earlier entry. The rest is the event's binary frame, then its feed item, unless the
 * frame already ends with that. A wide event has no rest here, and lies in a block of its own, which keeps blocks small.
 */
public final class Block {
    public static final int SHIFT = 6;
    public static final int SIZE = 1 << SHIFT;
    static final Block EMPTY = new Block(0, new byte[0], route -> Route.getDefaultInstance());

    /** An event that takes more than this is wide. */
    public static final int WIDE_BYTES = 8 * 1024;

    private static final int AT_MS = 1;
    private static final int ROUTE_LENGTH = AT_MS + Long.BYTES;
    private static final int REST_LENGTH = ROUTE_LENGTH + Integer.BYTES;
    private static final int ITEM_LENGTH = REST_LENGTH + Integer.BYTES;
    private static final int HEADER = ITEM_LENGTH + Integer.BYTES;

    private final long firstSeq;
    private final ByteBuffer bytes;
    private final int[] starts = new int[SIZE];
    private final int[] frames = new int[SIZE];

    /** Each route once, and for each a bit for every slot that has it. A reader who sees little touches only these. */
    private final Route[] routes;

    private final long[] slotsByRoute;

    /** Each slot's index among the routes. */
    private final byte[] routeIndexes = new byte[SIZE];

    private final long filledSlots;

    private final long wideSlots;
    private final int weight;

    Block(long number, byte[] encoded, Function<ByteString, Route> routeOf) {
        firstSeq = number << SHIFT;
        bytes = ByteBuffer.wrap(encoded);
        int decodedBytes = 0;
        long wide = 0;
        long filled = 0;
        List<Route> distinct = new ArrayList<>();
        for (int at = 0;
                at < encoded.length;
                at += HEADER + Math.max(0, bytes.getInt(at + ROUTE_LENGTH)) + bytes.getInt(at + REST_LENGTH)) {
            int routeLength = bytes.getInt(at + ROUTE_LENGTH);
            if (routeLength >= 0) {
                routeIndexes[encoded[at]] =
                        indexIn(distinct, routeOf.apply(ByteString.copyFrom(encoded, at + HEADER, routeLength)));
                decodedBytes += 300 + routeLength;
            } else {
                routeIndexes[encoded[at]] = routeIndexes[~routeLength];
            }
            starts[encoded[at]] = at;
            frames[encoded[at]] = at + HEADER + Math.max(0, routeLength);
            filled |= 1L << encoded[at];
            wide |= bytes.getInt(at + REST_LENGTH) == 0 ? 1L << encoded[at] : 0;
        }
        wideSlots = wide;
        filledSlots = filled;
        routes = distinct.toArray(Route[]::new);
        slotsByRoute = new long[routes.length];
        for (long left = filled; left != 0; left &= left - 1) {
            slotsByRoute[routeIndex(Long.numberOfTrailingZeros(left))] |= Long.lowestOneBit(left);
        }
        weight = 1000 + encoded.length + decodedBytes;
    }

    public static long numberOf(long seq) {
        return seq >> SHIFT;
    }

    public static int slotOf(long seq) {
        return (int) seq & (SIZE - 1);
    }

    static byte[] encode(List<Entry> entries) {
        // Equal routes that are not shared are merely written twice.
        IdentityHashMap<Route, Integer> firstSlots = new IdentityHashMap<>();
        int size = 0;
        for (Entry entry : entries) {
            boolean first = firstSlots.putIfAbsent(entry.route(), slotOf(entry.seq())) == null;
            size += HEADER + (first ? entry.route().getSerializedSize() : 0) + restLength(entry);
        }
        ByteBuffer out = ByteBuffer.allocate(size);
        for (Entry entry : entries) {
            int firstSlot = requireNonNull(firstSlots.get(entry.route()));
            boolean first = firstSlot == slotOf(entry.seq());
            out.put((byte) slotOf(entry.seq()))
                    .putLong(entry.atMs())
                    .putInt(first ? entry.route().getSerializedSize() : ~firstSlot)
                    .putInt(restLength(entry))
                    .putInt(entry.item().size());
            if (first) {
                out.put(entry.route().toByteArray());
            }
            entry.lead().copyTo(out);
            entry.item().copyTo(out);
        }
        return out.array();
    }

    public long seqAt(int slot) {
        return firstSeq + slot;
    }

    /** Null where the block has no event. */
    public @Nullable Route route(int slot) {
        return (filledSlots >>> slot & 1) == 0 ? null : routes[routeIndex(slot)];
    }

    /** A bit for each of the wanted slots whose event is at or after the seq that {@code startOf} gives for its route. */
    long select(long wanted, ToLongFunction<Route> startOf) {
        long selected = 0;
        for (int index = 0; index < routes.length; index++) {
            long slots = slotsByRoute[index] & wanted;
            long skipped = slots == 0 ? SIZE : Math.max(0, startOf.applyAsLong(routes[index]) - firstSeq);
            selected |= skipped < SIZE ? slots & (-1L << skipped) : 0;
        }
        return selected;
    }

    boolean isWide(int slot) {
        return (wideSlots >>> slot & 1) != 0;
    }

    public long atMs(int slot) {
        return bytes.getLong(starts[slot] + AT_MS);
    }

    /** What the offsets below point into. Not a copy. */
    public byte[] bytes() {
        return bytes.array();
    }

    /** The start of the enveloped binary frame. */
    public int frameOffset(int slot) {
        return frames[slot];
    }

    public int eventOffset(int slot) {
        return frameOffset(slot) + Frames.HEADER_BYTES;
    }

    public int eventLength(int slot) {
        return bytes.getInt(frameOffset(slot) + 1);
    }

    public int itemOffset(int slot) {
        return frameOffset(slot) + bytes.getInt(starts[slot] + REST_LENGTH) - itemLength(slot);
    }

    public int itemLength(int slot) {
        return bytes.getInt(starts[slot] + ITEM_LENGTH);
    }

    /** Where the event's id starts. */
    public int idOffset(int slot) {
        return itemOffset(slot) + Entry.ID_OFFSET;
    }

    int weight() {
        return weight;
    }

    List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        for (int slot = 0; slot < SIZE; slot++) {
            Route route = route(slot);
            if (route != null) {
                entries.add(new Entry(
                        route,
                        seqAt(slot),
                        atMs(slot),
                        ByteString.copyFrom(bytes(), frameOffset(slot), itemOffset(slot) - frameOffset(slot)),
                        ByteString.copyFrom(bytes(), itemOffset(slot), itemLength(slot))));
            }
        }
        return entries;
    }

    private int routeIndex(int slot) {
        return Byte.toUnsignedInt(routeIndexes[slot]);
    }

    @SuppressWarnings("ReferenceEquality") // Equal routes that are not shared are merely judged twice.
    private static byte indexIn(List<Route> routes, Route route) {
        for (int index = routes.size() - 1; index >= 0; index--) {
            if (routes.get(index) == route) {
                return (byte) index;
            }
        }
        routes.add(route);
        return (byte) (routes.size() - 1);
    }

    private static int restLength(Entry entry) {
        return entry.lead().size() + entry.item().size();
    }
}
