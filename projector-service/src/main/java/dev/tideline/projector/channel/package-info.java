/** Channels and DMs, and who sees each of them since when. */
@NullMarked
package dev.tideline.projector.channel;

import org.jspecify.annotations.NullMarked;
