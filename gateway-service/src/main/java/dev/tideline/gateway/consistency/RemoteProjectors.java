package dev.tideline.gateway.consistency;

import dev.tideline.domain.event.Epochs;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.gateway.log.LocalLog;
import dev.tideline.gateway.log.PartitionLog;
import dev.tideline.gateway.log.TenantLog;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Query;
import dev.tideline.transport.capacity.Turns;
import dev.tideline.transport.query.InternalCalls;
import dev.tideline.transport.query.InternalSettings;
import dev.tideline.transport.query.Projection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.netty.resources.ConnectionProvider;

/** Finds and asks the projector that owns a partition. */
public final class RemoteProjectors implements Projection {
    private static final Logger LOG = LoggerFactory.getLogger(RemoteProjectors.class);
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Answer ASK_AGAIN = Answer.newBuilder().setMovedTo("").build();

    private static final int CONNECTIONS = 128;

    /** The pool's own queue is first come, first served, so one tenant's slow questions would hold up all. */
    private final Turns turns = new Turns(CONNECTIONS);

    private final List<String> seeds;
    private final LocalLog local;

    private final InternalCalls.Client client;
    private final Map<TopicPartition, String> owners = new ConcurrentHashMap<>();

    public RemoteProjectors(List<String> seeds, @Nullable Path trusted, InternalSettings internal, LocalLog local) {
        if (seeds.isEmpty()) {
            throw new SetupProblem("tideline.gateway.projectors must list the host:port of at least one projector");
        }
        this.seeds = seeds;
        this.local = local;

        client = new InternalCalls(internal)
                .client(
                        ConnectionProvider.builder("projectors")
                                .maxConnections(CONNECTIONS)
                                .pendingAcquireMaxCount(20_000)
                                .build(),
                        trusted);
    }

    @Override
    public Mono<Answer> ask(Query query) {
        String tenant = query.getCaller().getTenant();
        PartitionLog partition = local.partitionOf(tenant);
        return Mono.defer(() -> {
            TenantLog log = partition.tenant(tenant);
            long knownSeq = log == null ? 0 : log.head();
            String address = owners.computeIfAbsent(partition.partition(), absent -> seeds.get(0));
            return turns.take(tenant, Mono.defer(() -> post(address, query))).map(answer -> {
                // A projector checks for itself that it is current, but a broker that is cut off with it could mislead
                // it.
                boolean stale =
                        log != null && Epochs.sameLineage(log.epoch(), answer.getEpoch()) && answer.getSeq() < knownSeq;
                if (!answer.hasMovedTo() && !stale) {
                    return answer;
                }
                if (answer.getSeq() > 0 && !stale) {
                    // It is the owner, and only this tenant must wait.
                    return ASK_AGAIN;
                }
                String hint = answer.getMovedTo();
                String next = hint.isEmpty() || hint.equals(address)
                        ? seeds.get((seeds.indexOf(address) + 1) % seeds.size())
                        : hint;
                owners.replace(partition.partition(), address, next);
                return ASK_AGAIN;
            });
        });
    }

    private Mono<Answer> post(String address, Query query) {
        return client.call(address, PATH, query, PATIENCE)
                .doOnError(error -> LOG.debug("The projector at {} did not answer: {}", address, error.toString()))
                .onErrorReturn(error -> !(error instanceof Refusal), ASK_AGAIN)
                .defaultIfEmpty(ASK_AGAIN);
    }
}
