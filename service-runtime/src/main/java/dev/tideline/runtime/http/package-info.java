/** The HTTP front on WebFlux: routing, request ids, errors and held-open responses. Knows no call by name. */
@NullMarked
package dev.tideline.runtime.http;

import org.jspecify.annotations.NullMarked;
