/** Wires ingest: it authenticates, checks, appends and answers, and keeps no state. May touch the runtime, never another service. */
@NullMarked
package dev.tideline.ingest;

import org.jspecify.annotations.NullMarked;
