package dev.tideline.transport.http;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.transport.capacity.LoopTurns;
import dev.tideline.transport.capacity.SharedBudget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultHttpContent;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.netty.http.server.HttpServerResponse;

/**
 * A response that stays open. It writes straight to the connection, because a Flux in between would prefetch, and so
 * queue in memory, what a slow reader has not taken. Use it only on its {@link #loop()}.
 */
public final class OpenResponse {
    private static final Logger LOG = LoggerFactory.getLogger(OpenResponse.class);
    private static final Duration TIME_TO_READ_THE_END = Duration.ofSeconds(30);

    /** The slowest reading, in bytes a second, that does not count as a stall. */
    private static final int SLOWEST_READING = 8 * 1024;

    private final Channel channel;
    private final Admission admission;
    private final MonoSink<Void> completion;
    private final Ending ending;
    private final Disposable.Composite closers = Disposables.composite();
    private @Nullable ChannelFuture lastWrite;
    private boolean ended;

    /** A protocol's last words. */
    public interface Ending {
        /** The last bytes of the body, possibly none. */
        byte[] finish(Refusal reason);
    }

    private OpenResponse(Admission admission, MonoSink<Void> completion, Ending ending) {
        this.admission = admission;
        channel = admission.channel();
        this.completion = completion;
        this.ending = ending;
        completion.onDispose(closers);
    }

    /** Sends the headers and hands over the response. The result completes when the response has ended. */
    public static Mono<Void> open(Exchange exchange, String contentType, Ending ending, Consumer<OpenResponse> writer) {
        Admission admission = exchange.admission();
        admission.checkRoomToLast();
        admission.releaseRequest();
        HttpServerResponse response = ServerHttpResponseDecorator.getNativeResponse(exchange.response());
        response.header(HttpHeaders.CONTENT_TYPE, contentType)
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                // Tells nginx not to buffer.
                .header("x-accel-buffering", "no");
        if (exchange.request().getMethod().equals(HttpMethod.HEAD)) {
            return exchange.response().setComplete();
        }
        exchange.leaveUnsized();
        Ending noted = reason -> {
            exchange.noteFailure(reason);
            return ending.finish(reason);
        };
        return exchange.response()
                .setComplete()
                .then(Mono.defer(() -> response.sendHeaders().then()))
                .then(Mono.create(completion -> {
                    OpenResponse opened = new OpenResponse(admission, completion, noted);
                    opened.inTurn(() -> writer.accept(opened));
                }));
    }

    public EventLoop loop() {
        return channel.eventLoop();
    }

    /** Runs a task on the loop, in the tenant's turn. Any thread may call it. */
    public void inTurn(Runnable task) {
        loop().execute(() -> LoopTurns.run(loop(), admission.tenant(), task));
    }

    /** Has a worker do what would hold the loop up, and takes the result on the loop. A failure ends the response. */
    public <T> void onWorker(Supplier<T> work, Consumer<T> then) {
        var unused = admission
                .resources()
                .workers()
                .run(admission.tenant(), work)
                .subscribe(result -> loop().execute(() -> then.accept(result)), error -> {
                    LOG.warn("A stream's work failed", error);
                    loop().execute(() -> end(Code.UNAVAILABLE.because("the stream could not go on: reconnect")));
                });
    }

    /** Whether the tenant may leave a large write waiting for a slow reader. */
    public boolean hasRoomForLarge(int bytes) {
        return responses().hasRoomToLast(admission.tenant(), bytes);
    }

    /** There is room for small writes a while longer. */
    public boolean hasRoomForSmall(int bytes) {
        return responses().hasRoom(admission.tenant(), bytes);
    }

    public ByteBufAllocator allocator() {
        return channel.alloc();
    }

    /** Runs once, on any thread, when the response has ended or the reader has gone. */
    public void onClose(Runnable action) {
        if (!closers.add(action::run)) {
            action.run();
        }
    }

    public void endAfter(Duration delay, Refusal reason) {
        var timer = loop().schedule(() -> end(reason), delay.toMillis(), TimeUnit.MILLISECONDS);
        onClose(() -> timer.cancel(false));
    }

    public boolean isOpen() {
        return !ended && !closers.isDisposed();
    }

    /** Takes over the buffer. The result is done when the operating system has all of it. */
    public ChannelFuture write(ByteBuf bytes) {
        int capacity = bytes.capacity();
        ChannelFuture write = channel.writeAndFlush(new DefaultHttpContent(bytes));
        if (!write.isDone()) {
            countUntilDone(write, capacity);
        }
        lastWrite = write;
        return write;
    }

    /** Ends the response after what is already written. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, which completes the response.
    public void end(Refusal reason) {
        if (!isOpen()) {
            return;
        }
        ended = true;
        byte[] lastWords = ending.finish(reason);
        ChannelFuture last = lastWords.length > 0 ? write(Unpooled.wrappedBuffer(lastWords)) : lastWrite;
        if (last != null && !last.isDone()) {
            var deadline =
                    loop().schedule(() -> channel.close(), TIME_TO_READ_THE_END.toMillis(), TimeUnit.MILLISECONDS);
            last.addListener(written -> deadline.cancel(false));
        }
        completion.success();
    }

    /** The buffer may outlast the call, so it has a lease of its own. */
    private void countUntilDone(ChannelFuture write, int bytes) {
        SharedBudget.Lease memory = responses().lease(admission.tenant());
        memory.set(bytes);
        Duration patience = admission.resources().stallTimeout().plusSeconds(bytes / SLOWEST_READING);
        var stall = loop().schedule(
                        () -> end(Code.RESOURCE_EXHAUSTED.because(
                                "the stream was not read for too long: reconnect with the last seq")),
                        patience.toMillis(),
                        TimeUnit.MILLISECONDS);
        write.addListener(written -> {
            stall.cancel(false);
            memory.close();
        });
    }

    private SharedBudget responses() {
        return admission.resources().capacity().responses();
    }
}
