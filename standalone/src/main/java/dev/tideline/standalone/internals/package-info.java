/** What rests on the broker's classes that are not public API. Each has a test that an upgrade would break. */
@NullMarked
package dev.tideline.standalone.internals;

import org.jspecify.annotations.NullMarked;
