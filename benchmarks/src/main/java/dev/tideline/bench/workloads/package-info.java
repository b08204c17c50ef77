/** What is measured, and the target of each workload. May use the wire, systems and report packages. */
@NullMarked
package dev.tideline.bench.workloads;

import org.jspecify.annotations.NullMarked;
