/** The seam between a gateway and the projectors: a method call in one JVM, an internal port in a cluster. */
@NullMarked
package dev.tideline.transport.query;

import org.jspecify.annotations.NullMarked;
