/** A sample shop and its traffic, for trying the console. It reaches the server only through the Java client. */
@NullMarked
package dev.tideline.cli.demo;

import org.jspecify.annotations.NullMarked;
