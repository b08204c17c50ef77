package dev.tideline.gateway.stream;

import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.view.Selection;

/**
 * What a checked request to stream comes to.
 *
 * @param afterSeq the last seq that the client has
 * @param lost the stream cannot go on from there
 * @param present the stream makes its member online, and gets typing
 */
public record Subscription(
        Consistency.Position position,
        Selection selection,
        long afterSeq,
        boolean lost,
        StreamFormat format,
        boolean present,
        boolean skipPresence) {}
