/** The HTTP front on WebFlux: routing, request ids, errors and held-open responses. Knows no call by name. */
@NullMarked
package dev.tideline.transport.http;

import org.jspecify.annotations.NullMarked;
