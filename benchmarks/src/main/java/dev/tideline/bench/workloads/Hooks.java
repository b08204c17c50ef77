package dev.tideline.bench.workloads;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import dev.tideline.bench.systems.Call;
import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.Events;
import dev.tideline.bench.systems.Tenant;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.bench.wire.Load;
import dev.tideline.bench.wire.Loop;
import dev.tideline.bench.wire.WebhookConnection;
import dev.tideline.v1.CreateWebhookRequest;
import dev.tideline.v1.DeleteWebhookRequest;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.SeekWebhookRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** So many webhooks for each of some tenants, and their receiver. They are deleted at the end. */
final class Hooks implements AutoCloseable {
    /** Those of {@link Events}. The webhooks' own events are left out. */
    private static final List<String> TYPES = List.of("order.*", "parcel.*", "stock.*", "price.*", "review.*");

    long items;
    private final Loop loop;
    private final List<Hook> hooks = new ArrayList<>();

    private record Hook(Source source, String id, InOrder reader) {}

    /** A tenant whose published events have consecutive seqs. */
    static final class Source {
        final Tideline tideline;
        final Tenant tenant;

        /** Before the backlog; null if there is none. */
        private @Nullable GetStateResponse start;

        Source(Tideline tideline) {
            this.tideline = tideline;
            tenant = tideline.createTenant();
            tenant.addMembers(1, List.of());
            tenant.addBrand();
        }

        Call batch(int events) {
            return tenant.staff().call(Events.batch(0, events));
        }

        void publishBacklog(int events) {
            start = tenant.state(0);
            Call batch = batch(1000);
            tideline.callAll(events / 1000, Writes.BATCH_LANES, Encoding.BINARY, number -> batch);
        }
    }

    Hooks(Loop loop, List<Source> sources, int each, int maxBatch, LongConsumer onItem) {
        this.loop = loop;
        String url = WebhookConnection.listen(loop, number -> hooks.get(number).reader());
        LongConsumer counting = seq -> {
            items++;
            onItem.accept(seq);
        };
        for (Source source : sources) {
            long afterSeq = source.start == null ? source.tenant.state(0).getSeq() + each : source.start.getSeq();
            int first = hooks.size();
            for (OperationResponse made : source.tideline.runAll(
                    each,
                    number -> source.tenant
                            .staff()
                            .call(CreateWebhookRequest.newBuilder()
                                    .setUrl(url + (first + number))
                                    .addAllTypes(TYPES)
                                    .setMaxBatch(maxBatch)))) {
                hooks.add(new Hook(source, made.getWebhook().getId(), new InOrder(afterSeq, counting)));
            }
        }
    }

    /** Sends each webhook back to the start of its tenant's backlog. */
    void rewind() {
        onEach(hook -> {
            GetStateResponse start = requireNonNull(hook.source().start);
            return SeekWebhookRequest.newBuilder()
                    .setId(hook.id())
                    .setAfter("%s-%012x".formatted(start.getEpoch(), start.getSeq()));
        });
    }

    @Override
    public void close() {
        onEach(hook -> DeleteWebhookRequest.newBuilder().setId(hook.id()));
    }

    /** On the receiver's loop, so that deliveries are answered meanwhile. */
    private void onEach(Function<Hook, Message.Builder> request) {
        List<byte[]> calls = hooks.stream()
                .map(hook ->
                        hook.source().tenant.staff().call(request.apply(hook)).bytes(Encoding.BINARY))
                .toList();
        new Load(loop, hooks.get(0).source().tideline.callers(loop, Math.min(calls.size(), 64), calls), calls.size())
                .finish();
    }
}
