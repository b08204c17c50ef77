package dev.tideline.cli.demo;

import dev.tideline.client.Query;
import dev.tideline.client.TidelineClient;
import dev.tideline.v1.Actor;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.PublishRequest;
import dev.tideline.v1.PutRecordRequest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** The shop's business events: orders that are placed, paid for and shipped. */
final class Orders {
    private static final int MOST_OPEN = 6;

    private record Order(String id, Label label, String item, boolean paid) {}

    private final TidelineClient staff;
    private final Function<Job, TidelineClient> members;
    private final RandomGenerator random;
    private final Deque<Order> open = new ArrayDeque<>();
    private long number;

    Orders(TidelineClient staff, Function<Job, TidelineClient> members, RandomGenerator random) {
        this.staff = staff;
        this.members = members;
        this.random = random;
        // Every order takes a seq, so no earlier run has counted this far.
        number = 1000
                + staff.read(Query.GET_STATE, GetStateRequest.getDefaultInstance())
                        .getSeq();
    }

    String latestId() {
        return "o-" + number;
    }

    /** Places an order, or moves the oldest open one on. */
    void advance() {
        if (open.size() <= random.nextInt(MOST_OPEN)) {
            place();
        } else if (open.getFirst().paid()) {
            ship(open.removeFirst());
        } else {
            pay(open.removeFirst());
        }
    }

    private void place() {
        number++;
        Label label = pick(List.of(Label.values()));
        Order order = new Order(latestId(), label, pick(label.goods), false);
        int quantity = random.nextInt(1, 5);
        staff.operate(record(
                "order",
                order.id(),
                label,
                String.format(
                        Locale.ROOT,
                        "{\"status\":\"placed\",\"item\":\"%s\",\"quantity\":%d,\"total_cents\":%d}",
                        order.item(),
                        quantity,
                        quantity * random.nextInt(20, 180) * 50)));
        open.add(order);
    }

    private void pay(Order order) {
        staff.operate(PublishRequest.newBuilder()
                .addEvents(NewEvent.newBuilder()
                        .setType("payment.captured")
                        .setOperation("payments.capture")
                        .addObjectIds(order.id())
                        .setWorkspaceId(order.label().workspaceId())
                        .setActor(Actor.newBuilder().setKind("service_account").setId("checkout"))
                        .setDoor("web"))
                .build());
        staff.operate(record("order", order.id(), order.label(), "{\"status\":\"paid\"}"));
        open.add(new Order(order.id(), order.label(), order.item(), true));
    }

    private void ship(Order order) {
        members.apply(Job.DISPATCH)
                .operate(record(
                        "order",
                        order.id(),
                        order.label(),
                        "{\"status\":\"shipped\",\"parcel\":\"P" + random.nextInt(100_000, 1_000_000) + "\"}"));
        members.apply(Job.PURCHASING)
                .operate(record("stock", order.item(), order.label(), "{\"on_hand\":" + random.nextInt(5, 200) + "}"));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static PutRecordRequest record(String entity, String id, Label label, String fields) {
        return PutRecordRequest.newBuilder()
                .setEntity(entity)
                .setId(id)
                .setBrandId(label.brandId())
                .setFields(fields)
                .build();
    }
}
