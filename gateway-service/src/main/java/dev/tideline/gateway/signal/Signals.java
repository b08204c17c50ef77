package dev.tideline.gateway.signal;

import static java.util.Objects.requireNonNull;

import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.log.EphemeralEvent;
import dev.tideline.gateway.log.LocalLog;
import dev.tideline.gateway.log.TenantLog;
import dev.tideline.gateway.rows.Connections;
import dev.tideline.gateway.rows.Signal;
import dev.tideline.gateway.rows.Typing;
import dev.tideline.gateway.signal.LocalMembers.Who;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Caller;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Relay;
import dev.tideline.kafka.Topics;
import dev.tideline.kafka.Worker;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Event;
import dev.tideline.v1.PresenceEvent;
import dev.tideline.v1.PresenceStatus;
import dev.tideline.v1.TypingEvent;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Sends this gateway's typing and presence to all gateways, itself included, and hands theirs to its streams. */
public final class Signals implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(200);
    private static final Duration REPEAT_EVERY = Duration.ofSeconds(8);
    private static final Duration FORGET_AFTER = Duration.ofSeconds(20);
    private static final Duration TYPING_WAIT = Duration.ofSeconds(2);
    private static final int IDS_A_RECORD = 5000;
    /** Typing frames that one tenant's streams may be sent in a tick, each of which is a write. The rest are shed. */
    private static final int TYPING_FRAMES_A_TICK = 10_000;

    /** Presence frames that one tenant's streams may be sent in a tick. Changes beyond it wait, and so coalesce. */
    private static final int FRAMES_A_TICK = 200_000;
    /** A tenant with more streams than this is sent presence only every few ticks, because each write costs. */
    private static final int WRITES_A_TICK = 1000;

    private static final Audience EVERYONE =
            Audience.newBuilder().setKind(Audience.Kind.KIND_EVERYONE).build();

    private final String gatewayId = UUID.randomUUID().toString();
    private final LocalLog local;
    private final LogSettings log;
    private final Clock clock;
    private final LocalMembers localMembers = new LocalMembers();
    private final Map<String, Presence> tenants = new ConcurrentHashMap<>();
    private final Map<String, Integer> typingFrames = new ConcurrentHashMap<>();
    private final Relay relay;
    private final Relay.Following listener;
    private final Worker ticker;
    private volatile long nextRepeatMs = Long.MIN_VALUE;
    private long ticks;

    public Signals(Relay relay, LocalLog local, LogSettings log, Clock clock) {
        this.local = local;
        this.log = log;
        this.clock = clock;
        this.relay = relay;
        List<TopicPartition> partitions = local.partitions().stream()
                .map(served ->
                        new TopicPartition(Topics.SIGNALS, served.partition().partition()))
                .toList();
        listener = relay.follow(partitions, (partition, key, value) -> receive(Wire.decode(Signal.parser(), value)));
        partitions.forEach(partition ->
                send(partition.partition(), Signal.newBuilder().setHello(true).build()));
        ticker = new Worker("tideline-presence", this::tick, () -> {});
        ticker.start();
    }

    /** Counts a member's stream, and returns what ends that. */
    public Runnable connect(Caller caller) {
        Who who = new Who(caller.getTenant(), caller.getSubject());
        localMembers.count(who, 1);
        return () -> localMembers.count(who, -1);
    }

    public List<PresenceEvent> presences(String tenant) {
        Presence presence = tenants.get(tenant);
        return presence == null ? List.of() : presence.connected();
    }

    public Mono<Void> type(Caller caller, String channelId, Answer answer) {
        TypingEvent event = TypingEvent.newBuilder()
                .setChannelId(channelId)
                .setMemberId(caller.getSubject())
                .build();
        return sendSoon(
                caller,
                Signal.newBuilder()
                        .setTyping(Typing.newBuilder()
                                .setEvent(event)
                                .setEpoch(answer.getEpoch())
                                .setSeq(answer.getSeq())));
    }

    public Mono<Void> choose(Caller caller, PresenceStatus status) {
        // The member's connection is reported first, or the choice would find nobody to apply to.
        return Mono.<Void>fromRunnable(() -> report(false))
                .subscribeOn(Schedulers.boundedElastic())
                .then(sendSoon(
                        caller,
                        Signal.newBuilder()
                                .setChosen(PresenceEvent.newBuilder()
                                        .setMemberId(caller.getSubject())
                                        .setStatus(status))));
    }

    @Override
    public void close() {
        ticker.close();
        listener.close();
        report(false);
    }

    /** Sending can block, so it is kept off the event loops. */
    private Mono<Void> sendSoon(Caller caller, Signal.Builder signal) {
        return Mono.<Void>fromRunnable(() -> send(
                        log.partitionOf(caller.getTenant()),
                        signal.setTenant(caller.getTenant()).build()))
                .subscribeOn(Schedulers.boundedElastic());
    }

    /** A lost signal is made good by the next repeat, or no longer matters. */
    private void send(int partition, Signal signal) {
        relay.send(Topics.SIGNALS, partition, "", signal.toByteArray());
    }

    private void receive(Signal signal) {
        switch (signal.getKindCase()) {
            case TYPING -> deliver(signal.getTenant(), signal.getTyping());
            case CONNECTIONS ->
                change(
                        signal.getTenant(),
                        presence -> presence.apply(signal.getConnections(), steadyMs() + FORGET_AFTER.toMillis()));
            case CHOSEN -> change(signal.getTenant(), presence -> presence.choose(signal.getChosen()));
            case HELLO -> nextRepeatMs = Long.MIN_VALUE;
            case KIND_NOT_SET -> {}
        }
    }

    private void change(String tenant, Consumer<Presence> change) {
        tenants.compute(tenant, (id, known) -> {
            Presence presence = known == null ? new Presence() : known;
            change.accept(presence);
            return presence;
        });
    }

    /** Waits for the log to reach the typist's snapshot, so that one who lost the channel before it is not told. */
    private void deliver(String tenant, Typing typing) {
        TenantLog events = local.tenant(tenant);
        if (events == null
                || events.watchers().size() == 0
                || typingFrames.getOrDefault(tenant, 0) >= TYPING_FRAMES_A_TICK) {
            return;
        }
        Audience channel = Audience.newBuilder()
                .setKind(Audience.Kind.KIND_CHANNEL)
                .setChannelId(typing.getEvent().getChannelId())
                .build();
        EphemeralEvent signal = new EphemeralEvent(
                List.of(unsaved().setTyping(typing.getEvent()).build()));
        local.partitionOf(tenant)
                .until(() -> events.holds(typing.getEpoch(), typing.getSeq()))
                .doOnSuccess(done -> typingFrames.merge(
                        tenant, events.watchers().signal(channel, typing.getSeq(), signal), Integer::sum))
                .timeout(TYPING_WAIT, Mono.empty())
                .subscribe();
    }

    private Duration tick() {
        long nowMs = steadyMs();
        boolean repeat = nowMs >= nextRepeatMs;
        if (repeat) {
            nextRepeatMs = nowMs + REPEAT_EVERY.toMillis();
            tenants.values().forEach(presence -> presence.expire(nowMs));
        }
        report(repeat);
        ticks++;
        typingFrames.clear();
        tenants.forEach(this::announce);
        return TICK;
    }

    private void announce(String tenant, Presence presence) {
        TenantLog events = local.tenant(tenant);
        int streams = events == null ? 0 : events.watchers().size();
        if (ticks % (1 + streams / WRITES_A_TICK) != 0) {
            return;
        }
        List<Event> changes = presence.takeChanges(Math.max(1, FRAMES_A_TICK / Math.max(1, streams))).stream()
                .map(change -> unsaved().setPresence(change).build())
                .toList();
        if (events != null && !changes.isEmpty()) {
            events.watchers().signal(EVERYONE, 0, new EphemeralEvent(changes));
        }
        tenants.computeIfPresent(tenant, (id, known) -> known.isEmpty() ? null : known);
    }

    private synchronized void report(boolean everyone) {
        Map<String, Connections.Builder> byTenant = new HashMap<>();
        localMembers.takeReport(everyone).forEach((who, connected) -> {
            Connections.Builder report = byTenant.computeIfAbsent(
                    who.tenant(), tenant -> Connections.newBuilder().setGateway(gatewayId));
            Presence presence = tenants.get(who.tenant());
            if (!connected) {
                report.addGone(who.id());
            } else if (presence != null && presence.isAway(who.id())) {
                report.addConnected(who.id()).addAway(who.id());
            } else {
                report.addConnected(who.id());
            }
            if (report.getConnectedCount() + report.getGoneCount() == IDS_A_RECORD) {
                report(who.tenant(), requireNonNull(byTenant.remove(who.tenant())));
            }
        });
        byTenant.forEach(this::report);
    }

    private void report(String tenant, Connections.Builder connections) {
        send(
                log.partitionOf(tenant),
                Signal.newBuilder()
                        .setTenant(tenant)
                        .setConnections(connections)
                        .build());
    }

    private Event.Builder unsaved() {
        return Event.newBuilder().setAtMs(clock.millis());
    }

    /** Presence must not hang, or lapse, when the clock is set. */
    private static long steadyMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
