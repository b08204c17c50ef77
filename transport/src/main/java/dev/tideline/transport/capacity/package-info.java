/** The shares of memory, connections and threads that keep one tenant from taking a process away from the others. */
@NullMarked
package dev.tideline.transport.capacity;

import org.jspecify.annotations.NullMarked;
