/** The cursor feed: its parameters, its pages and its JSON. */
@NullMarked
package dev.tideline.gateway.feed;

import org.jspecify.annotations.NullMarked;
