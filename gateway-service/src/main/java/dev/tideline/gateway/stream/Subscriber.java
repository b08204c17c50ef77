package dev.tideline.gateway.stream;

import dev.tideline.gateway.log.Passing;
import dev.tideline.gateway.log.TenantLog;
import dev.tideline.gateway.log.Watch;
import dev.tideline.gateway.store.Block;
import dev.tideline.gateway.store.Scan;
import dev.tideline.runtime.event.EventId;
import dev.tideline.runtime.failure.Code;
import dev.tideline.runtime.http.OpenResponse;
import dev.tideline.v1.Event;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One open stream: a cursor, and at most one write under way. Whatever comes due meanwhile goes out in the next write,
 * so a slow reader costs no memory and a busy one few system calls. It runs on its connection's event loop.
 */
final class Subscriber implements Watch.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Subscriber.class);
    private static final int WRITE_BYTES = 128 * 1024;
    /** While the tenant's slow readers hold most of its share. A wide event then waits, and past the share all do. */
    private static final int THRIFTY_WRITE_BYTES = 2 * 1024;

    private static final Duration ROOM_CHECK_EVERY = Duration.ofMillis(100);
    private static final int USUAL_FRAME_BYTES = 384;
    private static final int MAX_BEHIND = 512;
    private static final Duration BEHIND_FOR = Duration.ofSeconds(2);
    private static final Duration LAG_CHECK_EVERY = Duration.ofMillis(250);
    private static final int MAX_WAITING_SIGNALS = 32;

    private final OpenResponse response;
    private final StreamRules rules;
    private final Subscription subscription;
    private final TenantLog log;
    private final Watch watch;
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Runnable drainTask = this::drain;
    /** Its own lock guards it. */
    private final Queue<Passing> signals = new ArrayDeque<>(0);

    /** All that the reader may see up to here has been written. */
    private long cursor;
    /** The cursor was at the head when the watch was last looked at. */
    private boolean level;

    private boolean live;
    private boolean resynced;
    private boolean writing;
    private boolean starved;
    private boolean awaitingRoom;
    private boolean heartbeatDue;
    private boolean checkingLag;
    private int checksBehind;

    Subscriber(Subscription subscription, OpenResponse response, StreamRules rules) {
        this.subscription = subscription;
        this.response = response;
        this.rules = rules;
        log = subscription.position().log();
        cursor = subscription.afterSeq();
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
        writeMarker(out, heartbeat());
        if (subscription.lost()) {
            resync(out, subscription.position().seq());
        }
        send(out);
    }

    @Override
    public void wake() {
        if (scheduled.compareAndSet(false, true)) {
            response.inTurn(drainTask);
        }
    }

    @Override
    public void signal(Passing signal) {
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
        heartbeatDue = true;
        wake();
    }

    private void drain() {
        scheduled.set(false);
        if (!response.isOpen()) {
            return;
        }
        Watch.News news = watch.look();
        if (news.ending() != null) {
            response.end(news.ending());
            return;
        }
        if (level) {
            cursor = Math.max(cursor, Math.min(news.head(), news.firstPending() - 1));
        }
        level = cursor >= news.head();
        if (writing) {
            return;
        }
        int writeBytes = WRITE_BYTES;
        if (!response.hasRoomForLarge(WRITE_BYTES)) {
            writeBytes = response.hasRoomForSmall(THRIFTY_WRITE_BYTES) ? THRIFTY_WRITE_BYTES : 0;
        }
        ByteBuf out = response.allocator()
                .ioBuffer((int) Math.min(writeBytes + writeBytes / 16, (news.head() - cursor + 1) * USUAL_FRAME_BYTES));
        try {
            fill(out, writeBytes, news.head());
        } catch (RuntimeException e) {
            out.release();
            LOG.warn("A stream could not read the log", e);
            response.end(Code.UNAVAILABLE.because("the gateway could not read its log: reconnect"));
            return;
        }
        send(out);
    }

    private void fill(ByteBuf out, int writeBytes, long head) {
        starved = !level && writeBytes == 0;
        if (!level && !starved) {
            Scan.Sink writer = subscription.format().writerTo(out, head - cursor <= 2L * MAX_BEHIND);
            long first = cursor + 1;
            cursor = Scan.walk(
                    log.shelf(),
                    subscription.selection(),
                    first,
                    head,
                    1,
                    (block, slot) -> out.readableBytes() < writeBytes
                            && hasRoomFor(block.eventLength(slot))
                            && writer.take(block, slot));
            if (first < log.floor()) {
                // Retention has overtaken the reader, unless the next look shows that the log is being given up.
                Watch.News news = watch.look();
                if (news.ending() != null) {
                    out.clear();
                    cursor = first - 1;
                    return;
                }
                resync(out.clear(), news.head());
            }
            level = cursor >= head;
        }
        if (level && !live) {
            live = true;
            writeMarker(out, heartbeat().setCaughtUp(true));
        } else if (heartbeatDue) {
            writeMarker(out, heartbeat());
        }
        heartbeatDue = false;
        if (level) {
            writeSignals(out, writeBytes);
        }
    }

    private boolean hasRoomFor(int eventBytes) {
        if (eventBytes > Block.WIDE_BYTES && !response.hasRoomForLarge(eventBytes)) {
            starved = true;
        }
        return !starved;
    }

    /** What does not fit is shed. */
    private void writeSignals(ByteBuf out, int writeBytes) {
        synchronized (signals) {
            while (!signals.isEmpty() && out.readableBytes() < writeBytes) {
                out.writeBytes(signals.remove().encodedBy(subscription.format().unsaved()));
            }
            signals.clear();
        }
    }

    private void resync(ByteBuf out, long head) {
        rules.resyncs.increment();
        cursor = head;
        resynced = true;
        writeMarker(out, Event.newBuilder().setResync(true).setResumeSeq(head));
    }

    private void send(ByteBuf out) {
        if (out.isReadable()) {
            ChannelFuture write = response.write(out);
            writing = !write.isDone();
            if (writing) {
                write.addListener(written -> {
                    writing = false;
                    wake();
                });
            }
        } else {
            out.release();
        }
        if (resynced && subscription.format().endsAtResync()) {
            response.end(Code.FAILED_PRECONDITION.because("the cursor has expired: bootstrap again"));
        }
        if (starved && !writing) {
            lookForRoomLater();
        } else if (!level && !writing) {
            wake();
        }
        if (live && (writing || !level) && !checkingLag) {
            checkingLag = true;
            checkLagLater();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A wake does nothing once the response has closed.
    private void lookForRoomLater() {
        if (!awaitingRoom) {
            awaitingRoom = true;
            Runnable look = () -> {
                awaitingRoom = false;
                wake();
            };
            response.loop().schedule(look, ROOM_CHECK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The check stops by itself once the response has closed.
    private void checkLagLater() {
        response.loop().schedule(this::checkLag, LAG_CHECK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void checkLag() {
        checkingLag = response.isOpen() && (writing || !level);
        checksBehind = checkingLag && isFarBehind() ? checksBehind + 1 : 0;
        if (checksBehind > BEHIND_FOR.dividedBy(LAG_CHECK_EVERY)) {
            rules.drops.increment();
            response.end(Code.RESOURCE_EXHAUSTED.because(
                    "the stream stayed more than " + MAX_BEHIND + " events behind: reconnect with the last seq"));
        } else if (checkingLag) {
            checkLagLater();
        }
    }

    private boolean isFarBehind() {
        AtomicInteger pending = new AtomicInteger();
        Scan.walk(log.shelf(), subscription.selection(), cursor + 1, log.head(), 1, new Scan.Sink() {
            @Override
            public boolean take(Block block, int slot) {
                return pending.incrementAndGet() <= MAX_BEHIND;
            }

            @Override
            public boolean readsEvents() {
                return false;
            }
        });
        return pending.get() > MAX_BEHIND;
    }

    private Event.Builder heartbeat() {
        return Event.newBuilder().setHeartbeat(true).setResumeSeq(cursor);
    }

    private void writeMarker(ByteBuf out, Event.Builder event) {
        StreamFormat format = subscription.format();
        boolean resumable = resynced ? !format.endsAtResync() : !subscription.lost();
        out.writeBytes(format.marker(
                event.setAtMs(rules.clock.millis()).build(),
                resumable ? new EventId(subscription.position().epoch(), cursor) : null));
    }
}
