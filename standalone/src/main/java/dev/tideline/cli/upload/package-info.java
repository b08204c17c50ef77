/**
 * Publishes an NDJSON input: checks all of it, then sends it under keys that make a second run harmless.
 * It reaches the server only through the Java client, and prints nothing.
 */
@NullMarked
package dev.tideline.cli.upload;

import org.jspecify.annotations.NullMarked;
