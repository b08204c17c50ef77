/** ServerService's unary calls and the emoji images. The projector answers them; this package only forwards. */
@NullMarked
package dev.tideline.gateway.reads;

import org.jspecify.annotations.NullMarked;
