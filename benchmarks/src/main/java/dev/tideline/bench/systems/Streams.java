package dev.tideline.bench.systems;

import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Loop;
import java.util.List;

/** An event store that the harness's own client drives. Its objects are numbered from 0. */
public interface Streams extends AutoCloseable {
    int EVENTS_AN_OBJECT = 100;

    Processes server();

    /** Lanes that each append to a new object, one event a call, on the condition that nothing else has. */
    List<Lane> conditionalWriters(Loop loop, int lanes);

    /** Gives each of so many more objects its events. They take turns, as they would over time. */
    void fill(int objects);

    /** A lane that reads all the events of a random object, and counts them. */
    Lane objectReader(Loop loop);

    @Override
    void close();
}
