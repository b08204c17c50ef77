/** The command line. May touch anything; nothing touches it. */
@NullMarked
package dev.tideline.cli;

import org.jspecify.annotations.NullMarked;
