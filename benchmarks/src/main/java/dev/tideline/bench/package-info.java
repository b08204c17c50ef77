/** The benchmark's command line. It may use every package below it, and reaches Tideline only over HTTP. */
@NullMarked
package dev.tideline.bench;

import org.jspecify.annotations.NullMarked;
