package dev.tideline.bench.systems;

import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Loop;
import dev.tideline.bench.wire.Reader;
import dev.tideline.v1.GetStateResponse;
import java.util.List;
import java.util.stream.IntStream;

/** A tenant as a log. Its readers are members, so every delivery passes the visibility rule. */
final class TidelineLog implements EventLog {
    private interface Writes {
        Call write(int number, int events);
    }

    private final Tideline tideline;
    private final Tenant tenant;
    private final Writes writes;
    private final GetStateResponse start;

    private TidelineLog(Tideline tideline, Tenant tenant, Writes writes) {
        this.tideline = tideline;
        this.tenant = tenant;
        this.writes = writes;
        start = tenant.state(0);
    }

    /** Each write is one SendMessage. */
    static TidelineLog channel(Tideline tideline, int members, int channels) {
        Tenant tenant = tideline.createTenant();
        // Some members get their channels on joining, and the others as the channels are made.
        tenant.addChannels(channels / 2);
        tenant.addMembers(members, List.of());
        tenant.addChannels(channels - 1 - channels / 2);
        List<Call> messages = tenant.messages(tenant.addChannel("general"));
        return new TidelineLog(tideline, tenant, (number, events) -> messages.get(number % messages.size()));
    }

    /** Each write is one Publish. */
    static TidelineLog published(Tideline tideline) {
        Tenant tenant = tideline.createTenant();
        tenant.addMembers(1, List.of());
        tenant.addBrand();
        tenant.grantWorkspace(0);
        return new TidelineLog(
                tideline, tenant, (number, events) -> tenant.staff().call(Events.batch(number, events)));
    }

    @Override
    public long startSeq() {
        return start.getSeq();
    }

    @Override
    public Processes server() {
        return tideline.processes();
    }

    @Override
    public List<Lane> writers(Loop loop, Encoding encoding, int lanes, int eventsPerCall) {
        List<byte[]> requests = IntStream.range(0, Math.max(lanes, 1024 / eventsPerCall))
                .mapToObj(number -> writes.write(number, eventsPerCall).bytes(encoding))
                .toList();
        return tideline.writers(loop, lanes, requests);
    }

    @Override
    public void subscribe(Loop loop, Encoding encoding, int subscriber, long afterSeq, Reader reader) {
        tenant.subscribe(loop, encoding, subscriber, afterSeq, "*", reader);
    }

    @Override
    public Pager pager(Loop loop) {
        return tenant.pager(loop, 0, start.getEpoch(), "");
    }

    /** The tenant stays: erasing it would run beside the next measurement. */
    @Override
    public void close() {}
}
