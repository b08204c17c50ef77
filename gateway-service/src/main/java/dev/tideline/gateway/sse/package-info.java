/** The feed and Subscribe as server-sent events, and the tickets with which a browser opens them. Only frames and forwards. */
@NullMarked
package dev.tideline.gateway.sse;

import org.jspecify.annotations.NullMarked;
