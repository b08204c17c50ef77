/** Wires ingest: it authenticates, checks, appends and answers, and keeps no state. May touch the shared modules, never another service. */
@NullMarked
package dev.tideline.ingest;

import org.jspecify.annotations.NullMarked;
