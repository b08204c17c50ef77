package dev.tideline.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Load;
import dev.tideline.bench.wire.Loop;
import dev.tideline.bench.wire.NatsConnection;
import dev.tideline.bench.wire.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** NATS JetStream with file storage. */
public final class Nats extends Peer {
    private static final String STREAM = """
            {"name":"S","subjects":["e","e.*"],"storage":"file","allow_direct":true,"allow_atomic":true}""";
    /** What the client libraries create for an ordered push consumer. */
    private static final String CONSUMER = """
            {"stream_name":"S","config":{"deliver_subject":"%s","deliver_policy":"by_start_sequence",\
            "opt_start_seq":%d,"ack_policy":"none","max_deliver":1,"flow_control":true,\
            "idle_heartbeat":5000000000,"mem_storage":true,"num_replicas":1}}""";

    private final Path work;
    private final String program = ServerProcess.locate("nats-server", "NATS_SERVER", """
            Install NATS 2.12 or later. Debian unstable's package (packages.debian.org/sid/nats-server) runs unpacked:
              dpkg -x nats-server_*.deb ~/nats && export NATS_SERVER=~/nats/usr/sbin/nats-server""");

    public Nats(Path work) {
        this.work = work;
    }

    /** A subject is an object's stream. */
    public Streams streams(boolean fsync) {
        return start(fsync);
    }

    @Override
    NatsLog start(boolean fsync) {
        ServerProcess process = new ServerProcess(work, "nats", (data, port) -> {
            Path config = Files.writeString(data.resolve("nats.conf"), """
                    listen: "127.0.0.1:%d"
                    jetstream {
                      store_dir: "."
                      sync_interval: "%s"
                      max_buffered_msgs: 100000
                      limits { default_max_consumers: -1 }
                    }
                    """.formatted(port, fsync ? "always" : "2m"));
            return new ProcessBuilder(program, "-c", config.toString()).directory(data.toFile());
        });
        process.awaitLogged("Server is ready");
        return new NatsLog(process, fsync);
    }

    static final class NatsLog extends Log implements Streams {
        private final boolean fsync;
        private final SplittableRandom random = new SplittableRandom(1);
        private int objects;
        private int connections;

        NatsLog(ServerProcess process, boolean fsync) {
            super(process);
            this.fsync = fsync;
            try (Loop loop = new Loop()) {
                Lane create = answered -> connect(loop).request("$JS.API.STREAM.CREATE.S", STREAM, answered);
                new Load(loop, List.of(create), 1).finish();
            }
        }

        @Override
        public List<Lane> writers(Loop loop, Encoding encoding, int lanes, int eventsPerCall) {
            NatsConnection pipeline = connect(loop);
            return IntStream.range(0, lanes)
                    .mapToObj(lane -> writer(pipeline, lane, eventsPerCall))
                    .toList();
        }

        @Override
        public void subscribe(Loop loop, Encoding encoding, int subscriber, long afterSeq, Reader reader) {
            NatsConnection connection = connect(loop);
            String consumer = CONSUMER.formatted(connection.receivePushes(reader), afterSeq + 1);
            connection.request("$JS.API.CONSUMER.CREATE.S", consumer, none -> reader.ready());
        }

        @Override
        public Pager pager(Loop loop) {
            NatsConnection connection = connect(loop);
            return (afterSeq, reader, answered) -> connection.requestBatch(
                    "$JS.API.DIRECT.GET.S",
                    "{\"seq\":" + (afterSeq + 1) + ",\"batch\":" + PAGE_EVENTS + "}",
                    reader,
                    answered);
        }

        @Override
        public List<Lane> conditionalWriters(Loop loop, int lanes) {
            NatsConnection pipeline = connect(loop);
            return IntStream.range(0, lanes)
                    .<Lane>mapToObj(lane -> {
                        AtomicLong last = new AtomicLong();
                        return answered -> {
                            String headers = "NATS/1.0\r\nNats-Expected-Last-Subject-Sequence: " + last + "\r\n\r\n";
                            pipeline.expect(seq -> {
                                last.set(seq);
                                answered.accept(seq);
                            });
                            pipeline.send("HPUB e." + pipeline.inbox() + "-" + lane + " " + pipeline.inbox() + " "
                                    + headers.length() + " " + (headers.length() + Events.BYTES) + "\r\n" + headers
                                    + Events.json(lane) + "\r\n");
                        };
                    })
                    .toList();
        }

        @Override
        public void fill(int more) {
            int first = objects;
            objects += more;
            AtomicInteger sent = new AtomicInteger();
            try (Loop loop = new Loop()) {
                NatsConnection pipeline = connect(loop);
                Lane lane = answered -> pipeline.request(
                        "e." + (first + sent.get() % more), Events.json(sent.getAndIncrement()), answered);
                new Load(loop, Collections.nCopies(1000, lane), (long) more * EVENTS_AN_OBJECT).finish();
            }
        }

        @Override
        public Lane objectReader(Loop loop) {
            NatsConnection connection = connect(loop);
            return answered -> {
                AtomicInteger events = new AtomicInteger();
                connection.requestBatch(
                        "$JS.API.DIRECT.GET.S",
                        "{\"seq\":1,\"batch\":" + EVENTS_AN_OBJECT + ",\"next_by_subj\":\"e." + random.nextInt(objects)
                                + "\"}",
                        seq -> events.incrementAndGet(),
                        none -> {
                            if (events.get() != EVENTS_AN_OBJECT) {
                                throw new IllegalStateException("a read gave " + events + " events");
                            }
                            answered.accept(0);
                        });
            };
        }

        private NatsConnection connect(Loop loop) {
            return new NatsConnection(loop, process.address(), "c" + connections++);
        }

        /** Only a batch's last message asks for a reply. Batch headers would be stored, so a log to read has none. */
        private Lane writer(NatsConnection pipeline, int lane, int events) {
            StringBuilder messages = new StringBuilder();
            for (int i = 1; i <= events; i++) {
                String subjects = i == events ? "e " + pipeline.inbox() : "e";
                if (fsync && events > 1) {
                    String headers = "NATS/1.0\r\nNats-Batch-Id: " + lane + "\r\nNats-Batch-Sequence: " + i
                            + (i == events ? "\r\nNats-Batch-Commit: 1" : "") + "\r\n\r\n";
                    messages.append("HPUB %s %d %d\r\n%s"
                            .formatted(subjects, headers.length(), headers.length() + Events.BYTES, headers));
                } else {
                    messages.append("PUB %s %d\r\n".formatted(subjects, Events.BYTES));
                }
                messages.append(Events.json(lane + i)).append("\r\n");
            }
            byte[] request = messages.toString().getBytes(UTF_8);
            return answered -> {
                pipeline.expect(answered);
                pipeline.send(request);
            };
        }
    }
}
