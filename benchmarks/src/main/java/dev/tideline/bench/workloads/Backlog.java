package dev.tideline.bench.workloads;

import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Call;
import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.Tenant;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.bench.wire.Load;
import dev.tideline.bench.wire.Loop;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.MarkReadRequest;
import java.util.List;
import java.util.stream.IntStream;

/** A channel with unread messages. Member 0 wrote them, member 1 never reads, and each other member reads once. */
final class Backlog {
    private static final int MARKS_PER_ROUND = 30;

    private final Tideline tideline;
    private final Tenant tenant;
    private final String channel;
    private int nextReader = 2;

    Backlog(Tideline tideline, int unread, int rounds) {
        this.tideline = tideline;
        tenant = tideline.createTenant();
        tenant.addMembers(nextReader + rounds * MARKS_PER_ROUND, List.of());
        channel = tenant.addChannel("general");
        List<byte[]> messages = Call.encode(tenant.messages(channel), Encoding.BINARY);
        try (Loop loop = new Loop()) {
            new Load(loop, tideline.writers(loop, 1024, messages), unread - 1).finish();
        }
        checkUnread(1, unread);
    }

    /** Microseconds a call. */
    Sample getState(Timing timing) {
        byte[] request = tenant.member(1).call(GetStateRequest.newBuilder()).bytes(Encoding.BINARY);
        try (Loop loop = new Loop()) {
            return Meter.saturated(loop, tideline.processes(), timing, tideline.callers(loop, 16, List.of(request)))
                    .asMicroseconds();
        }
    }

    /** The microseconds of a lone call that marks the whole backlog. */
    Sample markRead() {
        List<byte[]> requests = IntStream.range(nextReader, nextReader + MARKS_PER_ROUND)
                .mapToObj(member -> tenant.member(member)
                        .call(MarkReadRequest.newBuilder().setChannelId(channel))
                        .bytes(Encoding.BINARY))
                .toList();
        nextReader += MARKS_PER_ROUND;
        try (Loop loop = new Loop()) {
            double microseconds =
                    Meter.alone(loop, tideline.callers(loop, 1, requests).get(0), MARKS_PER_ROUND);
            checkUnread(nextReader - 1, 0);
            return Sample.of(microseconds);
        }
    }

    private void checkUnread(int member, int count) {
        InOrder.check(
                "an unread count of",
                count,
                tenant.state(member).getReadStates(0).getUnreadCount());
    }
}
