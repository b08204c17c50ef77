package dev.tideline.gateway.store;

import com.google.protobuf.ByteString;
import dev.tideline.gateway.rows.Route;
import dev.tideline.runtime.event.Erasures;
import dev.tideline.runtime.rpc.Frames;
import dev.tideline.runtime.wire.Wire;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Event;
import java.util.List;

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

    /** The names under which an erasure order can reach a community event. */
    List<String> subjects() {
        Event frame = frame();
        Envelope.Builder outline = Envelope.newBuilder().setAudience(route.getAudience());
        switch (frame.getKindCase()) {
            case MESSAGE_CREATED -> outline.getMessageBuilder().setMessage(frame.getMessageCreated());
            case MESSAGE_UPDATED -> outline.getMessageBuilder().setMessage(frame.getMessageUpdated());
            case MEMBER_JOINED -> outline.getMemberBuilder().setMember(frame.getMemberJoined());
            case MEMBER_UPDATED -> outline.getMemberBuilder().setMember(frame.getMemberUpdated());
            default -> {}
        }
        return Erasures.subjectsOf(outline.build());
    }

    /** Without the message text or member name that an erasure takes. */
    public Entry stripped() {
        if (route.getBusiness()) {
            return this;
        }
        Event.Builder bare = frame().toBuilder();
        switch (bare.getKindCase()) {
            case MESSAGE_CREATED -> Erasures.strip(bare.getMessageCreatedBuilder());
            case MESSAGE_UPDATED -> Erasures.strip(bare.getMessageUpdatedBuilder());
            case MEMBER_JOINED -> Erasures.strip(bare.getMemberJoinedBuilder());
            case MEMBER_UPDATED -> Erasures.strip(bare.getMemberUpdatedBuilder());
            default -> {}
        }
        return new Entry(route, seq, atMs, frameOf(bare.build()), item);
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
