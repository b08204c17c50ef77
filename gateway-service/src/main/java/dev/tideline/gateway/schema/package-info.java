/** The API's description of itself, made on first use from the protos and their comments. Touches no tenant's data. */
@NullMarked
package dev.tideline.gateway.schema;

import org.jspecify.annotations.NullMarked;
