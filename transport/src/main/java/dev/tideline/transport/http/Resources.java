package dev.tideline.transport.http;

import dev.tideline.transport.capacity.Capacity;
import dev.tideline.transport.capacity.Workers;
import java.time.Duration;

/** What the calls on a port draw on. */
public record Resources(Capacity capacity, Connections connections, Workers workers, Duration stallTimeout) {}
