package dev.tideline.bench.workloads;

import com.google.protobuf.Message;
import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Call;
import dev.tideline.bench.systems.Events;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.bench.workloads.Rounds.Variant;
import dev.tideline.client.EventHistory;
import dev.tideline.client.EventStream;
import dev.tideline.client.FeedFilter;
import dev.tideline.client.FeedRequest;
import dev.tideline.client.Publisher;
import dev.tideline.client.Query;
import dev.tideline.client.TidelineClient;
import dev.tideline.v1.Event;
import dev.tideline.v1.Match;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.SubscribeRequest;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.util.ReflectionUtils;

/** What the Java client makes of the server. It has no targets. */
public final class ClientTable {
    private static final int UNMEASURED_CALLS = 20;

    private final Plan plan;
    private final Supplier<Tideline> tideline;

    public ClientTable(Plan plan, Supplier<Tideline> tideline) {
        this.plan = plan;
        this.tideline = tideline;
    }

    public List<Workload> workloads() {
        return List.of(new Workload("client", "Through the Java client", (rounds, title) -> {
            flows(rounds);
            CallTable.cases().stream()
                    .filter(call -> call.form() == CallCase.Form.UNARY
                            && plan.calls().matcher(call.name()).find())
                    .forEach(call -> time(call, rounds));
            return Optional.empty();
        }));
    }

    private void flows(Rounds rounds) {
        Stage stage = new Stage(tideline.get(), 0);
        TidelineClient staff = stage.tideline.client(stage.tenant.staff().token());
        TidelineClient member = stage.tideline.client(stage.tenant.member(0).token());
        List<NewEvent> events = Events.batch(0, 1000).getEventsList();
        EventHistory history = new EventHistory(staff);
        history.decide(List.of(), () -> 0, (state, event) -> 0, state -> events);
        rounds.interleave(
                "/s",
                List.of(
                        flow("Publisher, events", () -> {
                            try (Publisher publisher = new Publisher(staff)) {
                                for (int sent = 0; sent < plan.size(20, 1) * events.size(); sent++) {
                                    // Closing throws any failure.
                                    var unused = publisher.publish(events.get(sent % events.size()));
                                }
                            }
                            return (long) plan.size(20, 1) * events.size();
                        }),
                        flow(
                                "EventHistory.read, events",
                                () -> history.read(List.of())
                                        .limit(events.size())
                                        .mapToLong(event -> 1)
                                        .sum()),
                        flow("EventHistory.decide, one at a time", () -> {
                            String id = UUID.randomUUID().toString();
                            history.decide(
                                    List.of(Match.newBuilder().addObjectIds(id).build()),
                                    () -> 0,
                                    (state, event) -> 1,
                                    state -> List.of(events.get(0).toBuilder()
                                            .setObjectIds(0, id)
                                            .build()));
                            return 1;
                        }),
                        flow(
                                "Feed, items",
                                () -> member.read(FeedRequest.after("", FeedFilter.ALL)
                                                .limit(200))
                                        .items()
                                        .size()),
                        flow("Subscribe, replayed events", () -> replay(member, plan.size(20, 1) * events.size()))));
    }

    private static long replay(TidelineClient client, int events) {
        try (EventStream stream =
                client.subscribe(SubscribeRequest.newBuilder().addChanges("*").build(), Duration.ofSeconds(10))) {
            return Stream.generate(stream::next)
                    .filter(Event::hasChange)
                    .limit(events)
                    .mapToLong(event -> 1)
                    .sum();
        }
    }

    /** The step returns how much work it has done. */
    private static Variant flow(String name, LongSupplier step) {
        return new Variant(name, timing -> {
            var unused = rate(step, timing.warmUp());
            return Sample.of(rate(step, timing.measure()));
        });
    }

    private static double rate(LongSupplier step, Duration time) {
        long startNanos = System.nanoTime();
        long work = 0;
        do {
            work += step.getAsLong();
        } while (System.nanoTime() - startNanos < time.toNanos());
        return work * 1e9 / (System.nanoTime() - startNanos);
    }

    private void time(CallCase call, Rounds rounds) {
        int unmeasured = Math.min(UNMEASURED_CALLS, call.calls());
        List<Call> calls = call.prepare().apply(new Stage(tideline.get(), unmeasured + CallTable.LONE_CALLS));
        if (calls.get(0) instanceof Call.Plain) {
            long[] nanos = calls.stream()
                    .map(Call.Plain.class::cast)
                    .mapToLong(this::nanosOf)
                    .toArray();
            rounds.add(
                    call.name(),
                    "us alone",
                    List.of(Sample.of(Meter.percentile(50, Arrays.stream(nanos).skip(unmeasured)) / 1e3)));
        }
    }

    private long nanosOf(Call.Plain call) {
        TidelineClient client = tideline.get().client(call.token());
        Optional<Query<Message, ?>> query = queryOf(call.request());
        long startNanos = System.nanoTime();
        var unused = query.isPresent() ? client.read(query.get(), call.request()) : client.operate(call.request());
        return System.nanoTime() - startNanos;
    }

    /** Each read has a constant that is named after its method. */
    @SuppressWarnings("unchecked") // The name fixes the request's type.
    private static Optional<Query<Message, ?>> queryOf(Message request) {
        String name = request.getDescriptorForType()
                .getName()
                .replace("Request", "")
                .replaceAll("(?<=.)([A-Z])", "_$1")
                .toUpperCase(Locale.ROOT);
        return Optional.ofNullable(ReflectionUtils.findField(Query.class, name))
                .map(field -> (Query<Message, ?>) ReflectionUtils.getField(field, null));
    }
}
