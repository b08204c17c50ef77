/** The load client: one thread, and just enough of each protocol to find frames and seqs. Knows no workload. */
@NullMarked
package dev.tideline.bench.wire;

import org.jspecify.annotations.NullMarked;
