package dev.tideline.bench.systems;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.tideline.bench.wire.HttpConnection;
import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Loop;
import dev.tideline.bench.wire.TidelineFrames;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.Condition;
import dev.tideline.v1.Match;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.ReadEventsResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** A tenant's history. Staff write it, as a service would. */
public final class TidelineStreams implements Streams {
    private static final int PAGE_EVENTS = 1000;
    private static final int FILL_LANES = 8;

    private final Tideline tideline;
    private final Tenant tenant;
    private final SplittableRandom random = new SplittableRandom(1);
    private final long startSeq;
    private int objects;
    private int writers;

    public TidelineStreams(Tideline tideline) {
        this.tideline = tideline;
        tenant = tideline.createTenant();
        tenant.addMembers(1, List.of());
        tenant.addBrand();
        tenant.grantWorkspace(0);
        startSeq = tenant.state(0).getSeq();
    }

    @Override
    public Processes server() {
        return tideline.processes();
    }

    @Override
    public List<Lane> conditionalWriters(Loop loop, int lanes) {
        return Stream.generate(() -> writer(tideline.connect(loop), "written-" + writers++))
                .limit(lanes)
                .toList();
    }

    @Override
    public void fill(int more) {
        int first = objects;
        objects += more;
        // Events of one object that share a batch share a row. With few objects they would, and size would not be the
        // only difference.
        int lanes = Math.min(FILL_LANES, Math.max(1, more / PAGE_EVENTS));
        tideline.callAll(more * EVENTS_AN_OBJECT / PAGE_EVENTS, lanes, Encoding.BINARY, call -> {
            AppendRequest.Builder request = AppendRequest.newBuilder();
            for (int event = call * PAGE_EVENTS; event < (call + 1) * PAGE_EVENTS; event++) {
                request.addEvents(Events.about("stored-" + (first + event % more), random));
            }
            return tenant.staff().call(request);
        });
        server().settle();
    }

    public int objects() {
        return objects;
    }

    @Override
    public Lane objectReader(Loop loop) {
        return objectReader(loop, false, Encoding.BINARY);
    }

    public Lane objectReader(Loop loop, boolean asMember, Encoding encoding) {
        HttpConnection http = tideline.connect(loop);
        Caller caller = asMember ? tenant.member(0) : tenant.staff();
        return answered -> read(
                http,
                caller,
                encoding,
                ReadEventsRequest.newBuilder()
                        .addMatches(Match.newBuilder().addObjectIds("stored-" + random.nextInt(objects))),
                EVENTS_AN_OBJECT,
                answered);
    }

    /** A lane that reads the filled events in order, round and round. It answers with the count of each page. */
    public Lane scanner(Loop loop, boolean asMember, Encoding encoding) {
        HttpConnection http = tideline.connect(loop);
        Caller caller = asMember ? tenant.member(0) : tenant.staff();
        AtomicLong pages = new AtomicLong();
        return answered -> read(
                http,
                caller,
                encoding,
                ReadEventsRequest.newBuilder()
                        .setLimit(PAGE_EVENTS)
                        .setAfterSeq(
                                startSeq + pages.getAndIncrement() * PAGE_EVENTS % ((long) objects * EVENTS_AN_OBJECT)),
                PAGE_EVENTS,
                answered);
    }

    /** The tenant stays: erasing it would run beside the next measurement. */
    @Override
    public void close() {}

    private static void read(
            HttpConnection http,
            Caller caller,
            Encoding encoding,
            ReadEventsRequest.Builder request,
            int expected,
            LongConsumer answered) {
        http.call(caller.call(request).bytes(encoding), body -> {
            // Counting in JSON would cost the client as much as the server's work, so there the size must do.
            if (encoding == Encoding.JSON
                    ? body.remaining() < expected * Events.BYTES
                    : countEvents(body) != expected) {
                throw new IllegalStateException("a read did not give " + expected + " events");
            }
            answered.accept(expected);
        });
    }

    private static int countEvents(ByteBuffer page) {
        try {
            CodedInputStream in = CodedInputStream.newInstance(page);
            int events = 0;
            for (int tag = in.readTag(); tag != 0 && in.skipField(tag); tag = in.readTag()) {
                events += WireFormat.getTagFieldNumber(tag) == ReadEventsResponse.EVENTS_FIELD_NUMBER ? 1 : 0;
            }
            return events;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Lane writer(HttpConnection http, String object) {
        AppendRequest.Builder request = AppendRequest.newBuilder().addEvents(Events.about(object, random));
        Condition.Builder condition =
                request.addConditionsBuilder().addMatches(Match.newBuilder().addObjectIds(object));
        return answered -> http.write(tenant.staff().call(request).bytes(Encoding.BINARY), body -> {
            condition.setAfterSeq(TidelineFrames.acknowledged(body));
            answered.accept(condition.getAfterSeq());
        });
    }
}
