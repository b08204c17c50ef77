package dev.tideline.gateway.stream;

import dev.tideline.domain.failure.Code;
import dev.tideline.gateway.log.EphemeralEvent;
import dev.tideline.gateway.log.TenantLog;
import dev.tideline.gateway.log.Watch;
import dev.tideline.transport.http.OpenResponse;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One open stream: a cursor, and at most one write under way. Whatever comes due meanwhile goes out in the next write,
 * so a slow reader costs no memory and a busy one few system calls. It runs on its connection's event loop.
 */
final class Subscriber implements Watch.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Subscriber.class);
    private static final Duration ROOM_CHECK_EVERY = Duration.ofMillis(100);
    private static final int MAX_WAITING_SIGNALS = 32;

    /** What the stream waits for. Every phase but the first ends in {@link #resume}. */
    private enum Phase {
        /** A wake. */
        IDLE,
        /** A worker, which reads what is not in memory. */
        READING,
        /** The socket, which has not taken all of the last write. */
        WRITING,
        /** Room in its tenant's share of memory. */
        STARVED
    }

    private final OpenResponse response;
    private final StreamRules rules;
    private final Subscription subscription;
    private final TenantLog log;
    private final Watch watch;
    private final Markers markers;
    private final LagCheck lagCheck;
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Runnable drainTask = this::drain;

    /** Its own lock guards it. */
    private final Queue<EphemeralEvent> signals = new ArrayDeque<>(0);

    private Phase phase = Phase.IDLE;

    /** All that the reader may see up to here has been written. */
    private long cursor;

    /** As of the last look at the watch. */
    private long head = Long.MAX_VALUE;

    Subscriber(Subscription subscription, OpenResponse response, StreamRules rules) {
        this.subscription = subscription;
        this.response = response;
        this.rules = rules;
        log = subscription.position().log();
        cursor = subscription.afterSeq();
        markers = new Markers(subscription, rules);
        lagCheck = new LagCheck(
                subscription, response, rules, () -> isLagging() ? OptionalLong.of(cursor) : OptionalLong.empty());
        watch = log.watchers()
                .add(subscription.selection(), subscription.position().seq(), this);
    }

    void start() {
        long everyMs = rules.settings.heartbeat().toMillis();
        var heartbeats = response.loop().scheduleAtFixedRate(this::beat, everyMs, everyMs, TimeUnit.MILLISECONDS);
        response.onClose(() -> {
            heartbeats.cancel(false);
            watch.cancel();
        });
        ByteBuf out = response.allocator().ioBuffer();
        markers.beat();
        markers.writeDue(out, cursor, false);
        if (subscription.lost()) {
            cursor = subscription.position().seq();
            markers.writeResync(out, cursor);
        }
        send(out, false);
    }

    @Override
    public void wake() {
        if (scheduled.compareAndSet(false, true)) {
            response.inTurn(drainTask);
        }
    }

    @Override
    public void signal(EphemeralEvent signal) {
        if (subscription.present() && !(subscription.skipPresence() && signal.isPresence())) {
            synchronized (signals) {
                if (signals.size() < MAX_WAITING_SIGNALS) {
                    signals.add(signal);
                }
            }
            wake();
        }
    }

    private void beat() {
        markers.beat();
        wake();
    }

    private void resume() {
        phase = Phase.IDLE;
        wake();
    }

    private void drain() {
        scheduled.set(false);
        if (!look() || phase != Phase.IDLE) {
            return;
        }
        // What has come since the stream opened is still in memory.
        boolean live = cursor >= subscription.position().seq() && head - cursor <= Portion.NEAR_THE_HEAD;
        Portion portion;
        try {
            portion = Portion.read(subscription, response, cursor, head, live);
        } catch (RuntimeException e) {
            LOG.warn("A stream could not read the log", e);
            response.end(Code.UNAVAILABLE.because("the gateway could not read its log: reconnect"));
            return;
        }
        if (live || portion.out().isReadable() || portion.reached() >= head || portion.lacksRoom()) {
            deliver(portion);
        } else {
            portion.out().release();
            readOnWorker();
        }
    }

    /** Takes the watch's news, and tells whether the stream goes on. */
    private boolean look() {
        Watch.News news = watch.look();
        if (news.ending() != null) {
            response.end(news.ending());
        }
        // The watch knows what is pending only since the last look, so only a cursor that was at that head may skip.
        if (isAtHead()) {
            cursor = Math.max(cursor, Math.min(news.head(), news.firstPending() - 1));
        }
        head = news.head();
        return response.isOpen();
    }

    private void readOnWorker() {
        phase = Phase.READING;
        long after = cursor;
        long through = head;
        response.onWorker(() -> Portion.read(subscription, response, after, through, true), portion -> {
            if (look() && portion.stillFits()) {
                if (portion.isWorthLoadingAhead()) {
                    long reached = portion.reached();
                    response.onWorker(() -> Portion.loadAhead(subscription, reached, through), loaded -> {});
                }
                deliver(portion);
            } else {
                portion.out().release();
                resume();
            }
        });
    }

    private void deliver(Portion portion) {
        ByteBuf out = portion.out();
        if (isAtHead() || cursor + 1 >= log.floor()) {
            cursor = portion.reached();
        } else if (look()) {
            // Retention has overtaken the reader.
            cursor = head;
            markers.writeResync(out.clear(), head);
        } else {
            out.release();
            return;
        }
        markers.writeDue(out, cursor, isAtHead());
        if (isAtHead()) {
            writeSignals(portion);
        }
        send(out, portion.lacksRoom());
    }

    /** What does not fit is shed. */
    private void writeSignals(Portion portion) {
        synchronized (signals) {
            while (!signals.isEmpty() && !portion.isFull()) {
                portion.out()
                        .writeBytes(
                                signals.remove().encodedBy(subscription.format().unsaved()));
            }
            signals.clear();
        }
    }

    private void send(ByteBuf out, boolean lacksRoom) {
        ChannelFuture write = null;
        if (out.isReadable()) {
            write = response.write(out);
        } else {
            out.release();
        }
        if (markers.endTheStream()) {
            response.end(Code.FAILED_PRECONDITION.because("the cursor has expired: bootstrap again"));
        }
        if (write != null && !write.isDone()) {
            phase = Phase.WRITING;
            write.addListener(written -> resume());
        } else if (lacksRoom) {
            phase = Phase.STARVED;
            var unused = response.loop().schedule(this::resume, ROOM_CHECK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
        } else if (isAtHead()) {
            phase = Phase.IDLE;
        } else {
            resume();
        }
        if (markers.hasCaughtUp() && isLagging()) {
            lagCheck.start();
        }
    }

    private boolean isAtHead() {
        return cursor >= head;
    }

    private boolean isLagging() {
        return phase == Phase.WRITING || !isAtHead();
    }
}
