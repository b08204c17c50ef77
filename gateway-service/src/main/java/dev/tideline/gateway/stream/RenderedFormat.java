package dev.tideline.gateway.stream;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.Scan;
import dev.tideline.transport.capacity.Capacity;
import dev.tideline.transport.json.JsonBytes;
import dev.tideline.v1.Event;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A format whose frames are rendered from the stored bytes. A live event is rendered once, however many streams want it. */
public class RenderedFormat implements StreamFormat {
    private static final long SHARED_BYTES = Capacity.heapBytes() / 64;
    private static final int GROWTH = 3;

    private final Renderer renderer;
    private final Function<Event, byte[]> unsaved;
    /** Keyed by the block's identity, so that a block that has been rewritten shares nothing with its old self. */
    private final LoadingCache<Block, AtomicReferenceArray<byte[]>> shared = Caffeine.newBuilder()
            .executor(Runnable::run)
            .weakKeys()
            .expireAfterWrite(Duration.ofSeconds(5))
            .scheduler(com.github.benmanes.caffeine.cache.Scheduler.systemScheduler())
            .maximumWeight(SHARED_BYTES)
            .weigher((Block block, AtomicReferenceArray<byte[]> frames) -> GROWTH * block.bytes().length)
            .build(block -> new AtomicReferenceArray<>(Block.SIZE));

    public interface Renderer {
        /** Writes the whole frame into an empty buffer. */
        void render(Block block, int slot, JsonBytes frame);
    }

    public RenderedFormat(Renderer renderer, Function<Event, byte[]> unsaved) {
        this.renderer = renderer;
        this.unsaved = unsaved;
    }

    @Override
    public Scan.Sink writerTo(ByteBuf out, boolean live) {
        return new Scan.Sink() {
            private @Nullable Block current;
            private @Nullable AtomicReferenceArray<byte[]> frames;

            private @Nullable JsonBytes scratch;

            @Override
            public boolean take(Block block, int slot) {
                if (!live) {
                    out.writeBytes(render(block, slot).toBuffer());
                    return true;
                }
                if (frames == null || !block.equals(current)) {
                    current = block;
                    frames = shared.get(block);
                }
                byte[] frame = frames.get(slot);
                if (frame == null) {
                    frame = render(block, slot).toArray();
                    frames.lazySet(slot, frame);
                }
                out.writeBytes(frame);
                return true;
            }

            private JsonBytes render(Block block, int slot) {
                scratch = scratch == null ? new JsonBytes(GROWTH * block.eventLength(slot)) : scratch.clear();
                renderer.render(block, slot, scratch);
                return scratch;
            }
        };
    }

    @Override
    public Function<Event, byte[]> unsaved() {
        return unsaved;
    }
}
