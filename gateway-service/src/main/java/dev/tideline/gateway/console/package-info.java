/** Serves the console's static files. It touches no tenant's data: the page calls the public API with its user's token. */
@NullMarked
package dev.tideline.gateway.console;

import org.jspecify.annotations.NullMarked;
