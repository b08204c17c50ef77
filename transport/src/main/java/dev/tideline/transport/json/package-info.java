/** Proto3 JSON in both directions, driven by descriptors. May touch only the failure package. */
@NullMarked
package dev.tideline.transport.json;

import org.jspecify.annotations.NullMarked;
