package dev.tideline.bench;

import static dev.tideline.bench.workloads.Contender.NATS;
import static dev.tideline.bench.workloads.Contender.REDIS;
import static dev.tideline.bench.workloads.Contender.TIDELINE;
import static dev.tideline.bench.workloads.Contender.TIDELINE_JSON;

import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.Nats;
import dev.tideline.bench.systems.Postgres;
import dev.tideline.bench.systems.Redis;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.bench.workloads.Contender;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The systems that one group of workloads runs against. Its Tideline starts when it is first needed. */
final class Deployments implements AutoCloseable {
    static final List<String> SYSTEMS =
            List.of(TIDELINE, TIDELINE_JSON, NATS, REDIS, Contender.MESSAGE_DB, Contender.TABLE);

    private final Options options;
    private final Path root;
    private final Path work;
    private final List<Contender> peers = new ArrayList<>();
    private @Nullable Tideline tideline;
    private @Nullable Postgres postgres;

    Deployments(Options options, Path root, Path work) {
        this.options = options;
        this.root = root;
        this.work = work;
    }

    /** Fails, saying how to install it, if a peer is missing. */
    void findPeers() {
        if (options.systems.contains(NATS)) {
            peers.add(new Contender(NATS, new Nats(work), Encoding.BINARY));
        }
        if (options.systems.contains(REDIS)) {
            peers.add(new Contender(REDIS, new Redis(work), Encoding.BINARY));
        }
    }

    List<Contender> contenders() {
        List<Contender> contenders = new ArrayList<>();
        if (options.systems.contains(TIDELINE)) {
            contenders.add(new Contender(TIDELINE, tideline(), Encoding.BINARY));
        }
        if (options.systems.contains(TIDELINE_JSON)) {
            contenders.add(new Contender(TIDELINE_JSON, tideline(), Encoding.JSON));
        }
        contenders.addAll(peers);
        return contenders;
    }

    Tideline tideline() {
        if (tideline == null) {
            tideline = options.url == null
                    ? Tideline.launch(root.resolve("tideline"), work, options.settings)
                    : attach(options.url);
        }
        return tideline;
    }

    Postgres postgres() {
        if (postgres == null) {
            postgres = new Postgres(work);
        }
        return postgres;
    }

    /** Tideline stays up, and warm, while a peer is measured, so it must first finish what it is doing. */
    void settle() {
        if (tideline != null) {
            tideline.processes().settle();
        }
    }

    @Override
    public void close() {
        if (postgres != null) {
            postgres.close();
        }
        if (tideline != null) {
            tideline.close();
        }
    }

    private Tideline attach(URI url) {
        String secret = System.getenv("TIDELINE_AUTH_SECRET");
        if (secret == null || !"http".equals(url.getScheme()) || url.getPort() < 0) {
            throw new IllegalArgumentException("--url takes http://HOST:PORT, and needs TIDELINE_AUTH_SECRET");
        }
        List<ProcessHandle> processes = options.pids.stream()
                .map(pid -> ProcessHandle.of(pid).orElseThrow(() -> new IllegalArgumentException("no process " + pid)))
                .toList();
        return Tideline.at(url, secret, processes);
    }
}
