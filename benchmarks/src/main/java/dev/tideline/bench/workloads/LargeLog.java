package dev.tideline.bench.workloads;

import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.Events;
import dev.tideline.bench.systems.Tenant;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.bench.wire.HttpConnection;
import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Load;
import dev.tideline.bench.wire.Loop;
import dev.tideline.bench.wire.TidelineFrames;
import dev.tideline.bench.workloads.History.Visible;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.GrantRequest;
import dev.tideline.v1.PublishRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A tenant in whose log one event in 10,000 has a brand and a type of its own. */
final class LargeLog {
    private static final int BATCH_EVENTS = 1_000;
    private static final int BATCHES_PER_RARE_EVENT = 10;
    private static final String RARE_BRAND = "0b5f1c1e-6a0e-4d55-9a55-3f1f4c1d0003";
    private static final String RARE_TYPE = "invoice.updated";

    /** Member 0 has the workspace, and member 1 only the rare brand. */
    enum View {
        ALL(0, "*"),
        BY_SCOPE(1, "*"),
        BY_TYPE(0, RARE_TYPE);

        final int member;
        final String types;

        View(int member, String types) {
            this.member = member;
            this.types = types;
        }
    }

    private final Tideline tideline;
    private final Tenant tenant;
    private final GetStateResponse start;
    /** The seq to start after, then those of the rare events. */
    private final List<Long> rareSeqs = new ArrayList<>();

    private long batches;

    LargeLog(Tideline tideline) {
        this.tideline = tideline;
        tenant = tideline.createTenant();
        tenant.addMembers(2, List.of());
        tenant.addBrand();
        tideline.run(tenant.putBrand(RARE_BRAND));
        tenant.grantWorkspace(View.ALL.member);
        tenant.run(GrantRequest.newBuilder()
                .setMemberId(Tenant.memberId(View.BY_SCOPE.member))
                .setBrandId(RARE_BRAND));
        start = tenant.state(0);
        rareSeqs.add(start.getSeq());
    }

    LargeLog fillTo(int events) {
        PublishRequest.Builder batch = Events.batch(0, BATCH_EVENTS).toBuilder();
        byte[] common = tenant.staff().call(batch).bytes(Encoding.BINARY);
        batch.getEventsBuilder(BATCH_EVENTS - 1).setBrandId(RARE_BRAND).setType(RARE_TYPE);
        byte[] rare = tenant.staff().call(batch).bytes(Encoding.BINARY);
        try (Loop loop = new Loop()) {
            List<Lane> lanes = Stream.generate(() -> writer(tideline.connect(loop), common, rare))
                    .limit(Writes.BATCH_LANES)
                    .toList();
            new Load(loop, lanes, events / BATCH_EVENTS - batches).finish();
        }
        Collections.sort(rareSeqs);
        tideline.processes().settle();
        return this;
    }

    /** Microseconds an item. */
    Sample pages(View view, Timing timing) {
        Visible visible = view == View.ALL ? Visible.all(start.getSeq(), head()) : rare();
        String filter = view == View.BY_TYPE ? "types=" + view.types + "&" : "";
        Sample pages = History.pages(
                tideline.processes(),
                loop -> tenant.pager(loop, view.member, start.getEpoch(), filter),
                visible,
                timing);
        return pages.withValue(1e6 / pages.value() / History.pageItems(visible));
    }

    /** Microseconds an item. Whoever sees all replays as many events as the others do: the newest. */
    Sample replay(View view, Timing timing) {
        Visible visible = view == View.ALL ? Visible.all(head() - rare().count(), head()) : rare();
        replayFor(view, visible, timing.warmUp());
        return Sample.of(replayFor(view, visible, timing.measure()) / 1e3 / visible.count());
    }

    private long replayFor(View view, Visible visible, Duration time) {
        LongStream.Builder nanos = LongStream.builder();
        long end = System.nanoTime() + time.toNanos();
        do {
            try (Loop loop = new Loop()) {
                long began = System.nanoTime();
                InOrder reader = visible.readerAfter(0);
                tenant.subscribe(loop, Encoding.BINARY, view.member, reader.last(), view.types, reader);
                loop.await("the end of a replay", reader::isReady);
                nanos.add(System.nanoTime() - began);
                InOrder.check("a replay to end at", visible.seqAt().applyAsLong(visible.count()), reader.last());
            }
        } while (System.nanoTime() < end);
        return Meter.percentile(50, nanos.build());
    }

    private Lane writer(HttpConnection http, byte[] common, byte[] rare) {
        return answered -> {
            boolean endsRare = ++batches % BATCHES_PER_RARE_EVENT == 0;
            http.call(endsRare ? rare : common, body -> {
                long seq = TidelineFrames.acknowledged(body);
                if (endsRare) {
                    rareSeqs.add(seq);
                }
                answered.accept(seq);
            });
        };
    }

    private long head() {
        return start.getSeq() + batches * BATCH_EVENTS;
    }

    private Visible rare() {
        return new Visible(
                rareSeqs.size() - 1,
                position -> rareSeqs.get((int) position),
                seq -> rareSeqs.get(Collections.binarySearch(rareSeqs, seq) + 1));
    }
}
