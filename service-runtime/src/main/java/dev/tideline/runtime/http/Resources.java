package dev.tideline.runtime.http;

import dev.tideline.runtime.capacity.Capacity;
import dev.tideline.runtime.capacity.Workers;
import java.time.Duration;

/** What the calls on a port draw on. */
public record Resources(Capacity capacity, Connections connections, Workers workers, Duration stallTimeout) {}
