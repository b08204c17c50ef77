package dev.tideline.projector.streams;

import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A record on its way to a topic, on the partition that its operation came from. */
@SuppressWarnings("ArrayRecordComponent") // Kafka takes an array, and nothing changes or compares it.
record Outgoing(String topic, Optional<Set<Integer>> partition, byte @Nullable [] value) {}
