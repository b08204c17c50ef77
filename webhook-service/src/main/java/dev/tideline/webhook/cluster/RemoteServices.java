package dev.tideline.webhook.cluster;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import com.google.protobuf.StringValue;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.domain.wire.Wire;
import dev.tideline.internal.WebhookPage;
import dev.tideline.internal.WebhookRead;
import dev.tideline.internal.WebhookReport;
import dev.tideline.internal.WebhookRoster;
import dev.tideline.kafka.LogSettings;
import dev.tideline.transport.capacity.Turns;
import dev.tideline.transport.query.InternalCalls;
import dev.tideline.transport.query.InternalSettings;
import dev.tideline.transport.webhook.WebhookFeeds;
import dev.tideline.transport.webhook.WebhookReports;
import dev.tideline.transport.webhook.WebhookSettings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import reactor.core.publisher.Mono;
import reactor.netty.resources.ConnectionProvider;

/** The gateways and ingests of a cluster. Each partition stays with one of each until that fails it. */
public final class RemoteServices implements WebhookFeeds, WebhookReports {
    /** Less than the services themselves wait, as another may answer sooner. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** Of a partition's tenants, which are all loaded at once when it is taken over. */
    private static final int LOADS_AT_ONCE = 64;

    private final InternalCalls.Client client;
    private final LogSettings log;
    private final Addresses gateways;
    private final Addresses ingests;
    private final Turns loads = new Turns(LOADS_AT_ONCE);

    private record Addresses(List<String> all, AtomicIntegerArray chosen) {
        static Addresses of(String setting, List<String> all, int partitions) {
            if (all.isEmpty()) {
                throw new SetupProblem("tideline.webhooks." + setting + " must list at least one host:port");
            }
            return new Addresses(
                    all,
                    new AtomicIntegerArray(IntStream.range(0, partitions)
                            .map(partition -> partition % all.size())
                            .toArray()));
        }
    }

    public RemoteServices(WebhookSettings settings, InternalSettings internal, LogSettings log) {
        this.log = log;
        gateways = Addresses.of("gateways", settings.gateways(), log.partitions());
        ingests = Addresses.of("ingests", settings.ingests(), log.partitions());
        // Each webhook that waits for events holds a connection.
        client = new InternalCalls(internal)
                .client(
                        ConnectionProvider.builder("services")
                                .maxConnections(Integer.MAX_VALUE)
                                .pendingAcquireMaxCount(-1)
                                .lifo()
                                .maxIdleTime(CURSOR_PACE)
                                .evictInBackground(CURSOR_PACE)
                                .build(),
                        settings.serviceCertificates());
    }

    @Override
    public Mono<WebhookRoster> roster(String tenant) {
        return loads.take(tenant, call(gateways, tenant, ROSTER_PATH, StringValue.of(tenant), PATIENCE))
                .map(result -> Wire.decode(WebhookRoster.parser(), result));
    }

    @Override
    public Mono<WebhookPage> read(WebhookRead read) {
        return call(gateways, read.getTenant(), READ_PATH, read, read.getWait() ? CURSOR_PACE.plus(PATIENCE) : PATIENCE)
                .map(result -> Wire.decode(WebhookPage.parser(), result));
    }

    @Override
    public Mono<Void> report(WebhookReport report) {
        return call(ingests, report.getTenant(), WebhookReports.PATH, report, PATIENCE)
                .then();
    }

    private Mono<ByteString> call(
            Addresses service, String tenant, String path, MessageLite request, Duration patience) {
        int partition = log.partitionOf(tenant);
        return Mono.defer(() -> {
            int index = service.chosen().get(partition);
            return client.call(service.all().get(index), path, request, patience)
                    .flatMap(answer -> answer.hasFailure()
                            ? Mono.error(Refusal.of(answer.getFailure()))
                            : Mono.just(answer.getResult()))
                    .doOnError(
                            failure -> !(failure instanceof Refusal refusal) || refusal.code() == Code.UNAVAILABLE,
                            failure -> service.chosen()
                                    .compareAndSet(
                                            partition,
                                            index,
                                            (index + 1) % service.all().size()));
        });
    }
}
