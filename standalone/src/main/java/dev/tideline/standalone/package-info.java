/** The whole platform in one JVM: its data directory, its broker and the three services. */
@NullMarked
package dev.tideline.standalone;

import org.jspecify.annotations.NullMarked;
