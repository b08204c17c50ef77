package dev.tideline.gateway.store;

import dev.tideline.gateway.feed.ItemWriter;
import dev.tideline.gateway.rows.Route;
import dev.tideline.micro.Orders;
import dev.tideline.transport.json.JsonBytes;
import dev.tideline.transport.json.ProtoJson;
import dev.tideline.v1.Change;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One stored item as JSON: by the feed's own writer, and by the printer that serves any message. */
@State(Scope.Thread)
public class FeedItemBenchmark {
    @Param({"true", "false"})
    public boolean alike;

    private Block block;
    private final JsonBytes out = new JsonBytes(64 * 1024);

    @Setup
    public void store() {
        EntryMaker maker = new EntryMaker();
        block = new Block(
                0,
                Block.encode(Orders.envelopes(alike).stream()
                        .map(event -> maker.make(EncodedEnvelope.of(event.toByteArray())))
                        .toList()),
                route -> Route.getDefaultInstance());
    }

    @Benchmark
    @OperationsPerInvocation(Orders.COUNT)
    public JsonBytes fast() {
        ItemWriter writer = new ItemWriter(out.clear());
        for (int slot = 0; slot < Orders.COUNT; slot++) {
            writer.write(block, slot);
        }
        return out;
    }

    @Benchmark
    @OperationsPerInvocation(Orders.COUNT)
    public JsonBytes plain() {
        out.clear();
        for (int slot = 0; slot < Orders.COUNT; slot++) {
            ProtoJson.print(Change.getDescriptor(), block.bytes(), block.itemOffset(slot), block.itemLength(slot), out);
        }
        return out;
    }
}
