package dev.tideline.bench.workloads;

import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Call;
import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.bench.wire.HttpConnection;
import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Load;
import dev.tideline.bench.wire.Loop;
import dev.tideline.bench.wire.Reader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The third table: every call, timed alone and then metered for CPU under load. It has no targets. */
public final class CallTable {
    static final int LONE_CALLS = 11;

    private final Plan plan;
    private final Supplier<Tideline> tideline;

    public CallTable(Plan plan, Supplier<Tideline> tideline) {
        this.plan = plan;
        this.tideline = tideline;
    }

    public List<Workload> workloads() {
        return List.of(new Workload("calls", "Every call", (rounds, title) -> {
            measure(rounds);
            return Optional.empty();
        }));
    }

    static List<CallCase> cases() {
        return Stream.of(OperationCases.all(), ChannelCases.all(), ReadCases.all(), WebhookCases.all(), DoorCases.all())
                .flatMap(List::stream)
                .toList();
    }

    private void measure(Rounds rounds) {
        List<String> failures = new ArrayList<>();
        for (CallCase call : cases()) {
            if (!plan.calls().matcher(call.name()).find()) {
                continue;
            }
            try {
                for (Encoding encoding : call.form().encodings) {
                    rounds.add(
                            call.name() + (encoding == Encoding.JSON ? ", JSON" : ""),
                            "us alone",
                            List.of(time(call, encoding)));
                }
            } catch (IllegalStateException e) {
                failures.add(call.name() + ": " + e.getMessage());
            }
        }
        if (!failures.isEmpty()) {
            throw new IllegalStateException(String.join("\n", failures));
        }
    }

    private Sample time(CallCase call, Encoding encoding) {
        Tideline server = tideline.get();
        int loaded = plan.size(call.calls(), 10);
        int unmeasured = loaded / 2;
        Stage stage = new Stage(server, unmeasured + loaded + LONE_CALLS);
        List<byte[]> requests = Call.encode(call.prepare().apply(stage), encoding);
        try (Loop loop = new Loop()) {
            int inFlight = Math.max(1, Math.min(128, loaded / 8));
            List<Lane> lanes = switch (call.form()) {
                case UNARY, JSON -> server.callers(loop, inFlight, requests, call.expected());
                case SUBSCRIBE ->
                    Collections.nCopies(Math.min(16, inFlight), subscriber(server, loop, requests.get(0)));
                case TEXT_STREAM ->
                    Collections.nCopies(Math.min(16, inFlight), answered -> {
                        HttpConnection http = server.connect(loop);
                        http.readUntil(requests.get(0), call.expected(), () -> {
                            http.close();
                            answered.accept(0);
                        });
                    });
            };
            new Load(loop, lanes, unmeasured).finish();
            Meter meter = new Meter(loop, server.processes());
            new Load(loop, lanes, loaded).finish();
            return meter.rate(loaded).withValue(Meter.alone(loop, lanes.get(0), LONE_CALLS));
        }
    }

    /** A Subscribe call counts from connecting until it has caught up. */
    private static Lane subscriber(Tideline server, Loop loop, byte[] request) {
        return answered -> {
            HttpConnection http = server.connect(loop);
            http.subscribe(request, new Reader() {
                @Override
                public void event(long seq) {}

                @Override
                public void ready() {
                    http.close();
                    answered.accept(0);
                }
            });
        };
    }
}
