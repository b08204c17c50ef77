package dev.tideline.projector.streams;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** Before Streams stops, has each partition commit all that was answered. Then any build may take it over. */
public final class Resignation implements SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Resignation.class);
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final OwnedPartitions owned;
    private final OwnBatches ownBatches;
    private volatile boolean running;

    public Resignation(OwnedPartitions owned, OwnBatches ownBatches) {
        this.owned = owned;
        this.ownBatches = ownBatches;
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        // It also reaches a partition that another stopping projector leaves to this one.
        owned.resigning.set(true);
        CompletableFuture<?>[] partitions = owned.tenures().entrySet().stream()
                .map(owner -> CompletableFuture.allOf(
                        owner.getValue().left(),
                        ownBatches.append(owner.getKey(), owner.getValue().handover())))
                .toArray(CompletableFuture<?>[]::new);
        try {
            CompletableFuture.allOf(partitions)
                    .orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            LOG.warn(
                    "Stopping without a last commit. Nothing is lost, but a build with other rules may ask for this one to be run again");
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return ProjectorStreams.PHASE + 1;
    }
}
