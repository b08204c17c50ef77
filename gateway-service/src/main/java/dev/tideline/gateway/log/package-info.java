/** The local copy of the event log: tailing, gaps, trimming, and waking the readers that wait on it. */
@NullMarked
package dev.tideline.gateway.log;

import org.jspecify.annotations.NullMarked;
