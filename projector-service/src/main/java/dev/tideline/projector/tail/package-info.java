/** Each tenant's newest events, kept as state so that streams can resume after the topic has been cut. */
@NullMarked
package dev.tideline.projector.tail;

import org.jspecify.annotations.NullMarked;
