package dev.tideline.gateway.store;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tideline.domain.event.Erasures;
import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.rows.Route;
import dev.tideline.transport.rpc.Frames;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Event;

/**
 * An event as the gateway serves it, encoded.
 *
 * @param lead its binary stream frame; that of a business event ends with the item, and so stops short of it here
 * @param item its feed item
 */
public record Entry(Route route, long seq, long atMs, ByteString lead, ByteString item) {
    /** An item starts with its id, after a one-byte tag and a one-byte length. */
    static final int ID_OFFSET = 2;

    static ByteString frameOf(Event event) {
        return ByteString.copyFrom(Frames.wrap(0, event.toByteArray()));
    }

    boolean isWide() {
        return lead.size() + item.size() > Block.WIDE_BYTES;
    }

    /** What stands for a wide event in its block. */
    Entry placeholder() {
        return new Entry(route, seq, atMs, ByteString.EMPTY, ByteString.EMPTY);
    }

    boolean isPlaceholder() {
        return item.isEmpty();
    }

    /** As much of a community event's envelope as erasure looks at. */
    Envelope outline() {
        return OwnEvents.withContent(Envelope.newBuilder().setSeq(seq).setAudience(route.getAudience()), frame())
                .build();
    }

    /** A community event without what an erasure takes. */
    Entry stripped() {
        Envelope whole = outline();
        Envelope bare = Erasures.strip(whole);
        if (bare.equals(whole)) {
            return this;
        }
        OwnType type = requireNonNull(OwnType.of(route.getType()));
        return new Entry(
                route,
                seq,
                atMs,
                frameOf(OwnEvents.withKind(frame().toBuilder(), type, bare).build()),
                item);
    }

    /** With its id in the tenant's present epoch, so that it works as a cursor. */
    public Entry inEpoch(ByteString epoch) {
        int epochEnd = ID_OFFSET + epoch.size();
        return item.substring(ID_OFFSET, epochEnd).equals(epoch)
                ? this
                : new Entry(
                        route,
                        seq,
                        atMs,
                        lead,
                        item.substring(0, ID_OFFSET).concat(epoch).concat(item.substring(epochEnd)));
    }

    private Event frame() {
        return Wire.decode(Event.parser(), lead.substring(Frames.HEADER_BYTES));
    }
}
