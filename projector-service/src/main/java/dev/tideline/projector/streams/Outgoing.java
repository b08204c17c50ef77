package dev.tideline.projector.streams;

import com.google.protobuf.ByteString;
import java.util.Optional;
import java.util.Set;

/** A record on its way to a topic, on the partition that its operation came from. */
record Outgoing(String topic, Optional<Set<Integer>> partition, ByteString value) {}
