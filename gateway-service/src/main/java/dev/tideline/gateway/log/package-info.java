/**
 * The gateway's copy of the events topic, and the readers that wait on it.
 *
 * <p>Locks are taken in one order: {@link PartitionLog}, then {@link Watchers}, which also guards each {@link Watch},
 * then the leaves, which take no other: {@code Holders}, {@code PendingErasures} and {@code SharedBudget}. A
 * {@link Watch.Listener} is called outside the watchers' lock but may be inside the partition's, so it only hands work
 * on. No event loop takes the partition's lock.
 */
@NullMarked
package dev.tideline.gateway.log;

import org.jspecify.annotations.NullMarked;
