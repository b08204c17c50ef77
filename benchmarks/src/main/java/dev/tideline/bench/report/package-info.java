/** Figures and verdicts, as a table, JSON files and a chart. Uses no other package. */
@NullMarked
package dev.tideline.bench.report;

import org.jspecify.annotations.NullMarked;
