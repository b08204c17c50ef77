/** Verifies and mints bearer tokens. May touch Spring Security and the event vocabulary. */
@NullMarked
package dev.tideline.transport.auth;

import org.jspecify.annotations.NullMarked;
