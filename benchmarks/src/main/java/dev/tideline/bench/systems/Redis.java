package dev.tideline.bench.systems;

import static dev.tideline.bench.wire.RedisConnection.command;

import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Loop;
import dev.tideline.bench.wire.Reader;
import dev.tideline.bench.wire.RedisConnection;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Redis Streams with an append-only file. */
public final class Redis extends Peer {
    private static final String KEY = "events";
    /** Redis reads 16 KiB of a connection for each fsync, so one pipeline alone would hold it back. */
    private static final int PIPELINES = 32;

    private final Path work;
    private final String program = ServerProcess.locate("redis-server", "REDIS_SERVER", """
            Install Redis 7 or later: apt-get install redis-server, or
              micromamba create -p ~/redis -c conda-forge redis-server && export REDIS_SERVER=~/redis/bin/redis-server""");

    public Redis(Path work) {
        this.work = work;
    }

    @Override
    EventLog start(boolean fsync) {
        ServerProcess process = new ServerProcess(work, "redis", (data, port) -> {
            Path config =
                    Files.writeString(data.resolve("redis.conf"), """
                    bind 127.0.0.1
                    port %d
                    appendonly yes
                    appendfsync %s
                    auto-aof-rewrite-percentage 0
                    save ""
                    maxclients 12000
                    tcp-backlog 4096
                    """.formatted(port, fsync ? "always" : "everysec"));
            return new ProcessBuilder(program, config.toString()).directory(data.toFile());
        });
        process.awaitLogged("Ready to accept connections");
        return new RedisLog(process);
    }

    private static final class RedisLog extends Log {
        RedisLog(ServerProcess process) {
            super(process);
        }

        @Override
        public List<Lane> writers(Loop loop, Encoding encoding, int lanes, int eventsPerCall) {
            List<RedisConnection> pipelines = Stream.generate(() -> new RedisConnection(loop, process.address()))
                    .limit(Math.min(lanes, PIPELINES))
                    .toList();
            return IntStream.range(0, lanes)
                    .mapToObj(lane -> writer(pipelines.get(lane % PIPELINES), lane, eventsPerCall))
                    .toList();
        }

        @Override
        public void subscribe(Loop loop, Encoding encoding, int subscriber, long afterSeq, Reader reader) {
            RedisConnection connection = new RedisConnection(loop, process.address());
            connection.call(command("PING"), 1, reader, none -> reader.ready());
            follow(connection, afterSeq, reader);
        }

        @Override
        public Pager pager(Loop loop) {
            RedisConnection connection = new RedisConnection(loop, process.address());
            return (afterSeq, reader, answered) -> connection.call(
                    command("XRANGE", KEY, "(0-" + afterSeq, "+", "COUNT", "" + PAGE_EVENTS), 1, reader, answered);
        }

        private static void follow(RedisConnection connection, long afterSeq, Reader reader) {
            byte[] read = command("XREAD", "COUNT", "512", "BLOCK", "0", "STREAMS", KEY, "0-" + afterSeq);
            connection.call(read, 1, reader, last -> follow(connection, last, reader));
        }

        private static Lane writer(RedisConnection pipeline, int first, int events) {
            boolean batch = events > 1;
            ByteArrayOutputStream commands = new ByteArrayOutputStream();
            if (batch) {
                commands.writeBytes(command("MULTI"));
            }
            for (int i = first; i < first + events; i++) {
                commands.writeBytes(command("XADD", KEY, "0-*", "e", Events.json(i)));
            }
            if (batch) {
                commands.writeBytes(command("EXEC"));
            }
            byte[] request = commands.toByteArray();
            return answered -> pipeline.call(request, batch ? events + 2 : 1, seq -> {}, answered);
        }
    }
}
