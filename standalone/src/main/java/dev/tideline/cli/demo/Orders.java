package dev.tideline.cli.demo;

import dev.tideline.client.Query;
import dev.tideline.client.TidelineClient;
import dev.tideline.v1.Actor;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.PutRecordRequest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** The shop's orders. Each step appends an event, and changes the order's record in the same operation. */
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
        String details = String.format(
                Locale.ROOT,
                "\"item\":\"%s\",\"quantity\":%d,\"total_cents\":%d",
                order.item(),
                quantity,
                quantity * random.nextInt(20, 180) * 50);
        staff.operate(AppendRequest.newBuilder()
                .addEvents(event("order.placed", order, details))
                .addPutRecords(status(order, "placed", details))
                .build());
        open.add(order);
    }

    private void pay(Order order) {
        String details = "\"method\":\"" + pick(List.of("card", "transfer")) + "\"";
        staff.operate(AppendRequest.newBuilder()
                .addPutRecords(status(order, "paid", details))
                .addEvents(event("payment.captured", order, details)
                        .clearBrandId()
                        .setOperation("payments.capture")
                        .setWorkspaceId(order.label().workspaceId())
                        .setActor(Actor.newBuilder().setKind("service_account").setId("checkout"))
                        .setDoor("web"))
                .build());

        open.add(new Order(order.id(), order.label(), order.item(), true));
    }

    private void ship(Order order) {
        String details = "\"parcel\":\"P" + random.nextInt(100_000, 1_000_000) + "\"";
        members.apply(Job.DISPATCH)
                .operate(AppendRequest.newBuilder()
                        .addEvents(event("order.shipped", order, details))
                        .addPutRecords(status(order, "shipped", details))
                        .build());
        members.apply(Job.PURCHASING)
                .operate(record("stock", order.item(), order.label(), "{\"on_hand\":" + random.nextInt(5, 200) + "}"));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static NewEvent.Builder event(String type, Order order, String details) {
        return NewEvent.newBuilder()
                .setType(type)
                .addObjectIds(order.id())
                .setBrandId(order.label().brandId())
                .setPayload("{" + details + "}");
    }

    private static PutRecordRequest status(Order order, String status, String details) {
        return record("order", order.id(), order.label(), "{\"status\":\"" + status + "\"," + details + "}");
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
