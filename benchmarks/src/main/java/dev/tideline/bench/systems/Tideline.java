package dev.tideline.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.tideline.bench.wire.HttpConnection;
import dev.tideline.bench.wire.Lane;
import dev.tideline.bench.wire.Load;
import dev.tideline.bench.wire.Loop;
import dev.tideline.bench.wire.TidelineFrames;
import dev.tideline.client.TidelineClient;
import dev.tideline.v1.CreateTenantRequest;
import dev.tideline.v1.OperationResponse;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A running Tideline, reached only through its public HTTP interfaces. */
public final class Tideline implements Broker, AutoCloseable {
    private static final int SET_UP_LANES = 512;
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final InetSocketAddress address;
    private final Tokens tokens;
    private final Processes processes;
    private final Runnable stop;

    private Tideline(InetSocketAddress address, String secret, Processes processes, Runnable stop) {
        this.address = address;
        this.tokens = new Tokens(secret);
        this.processes = processes;
        this.stop = stop;
    }

    /** Starts the launcher. It inherits JAVA_OPTS, and its logs outlive its data directory. */
    public static Tideline launch(Path launcher, Path work, List<String> settings) {
        String secret = UUID.randomUUID().toString();
        ServerProcess process = new ServerProcess(work, "tideline", (data, port) -> {
            ProcessBuilder up = new ProcessBuilder(
                    launcher.toString(), "up", "--data", data.toString(), "--port", "" + port, "--kafka-port", "0");
            up.command().add("--tideline.webhooks.allowed-networks=127.0.0.1/32");
            up.command().addAll(settings);
            Files.createSymbolicLink(data.resolve("logs"), Files.createDirectories(work.resolve("logs")));
            up.environment().put("TIDELINE_AUTH_SECRET", secret);
            return up;
        });
        Tideline tideline = new Tideline(process.address(), secret, process.processes(true), process::close);
        process.awaitReady(tideline::ready);
        return tideline;
    }

    public static Tideline at(URI url, String secret, List<ProcessHandle> processes) {
        InetSocketAddress address = new InetSocketAddress(url.getHost(), url.getPort());
        return new Tideline(address, secret, new Processes(processes, true), () -> {});
    }

    public Processes processes() {
        return processes;
    }

    /** A tenant that does not exist yet. */
    public Tenant nameTenant() {
        return new Tenant(this, tokens, "bench-" + UUID.randomUUID().toString().substring(24));
    }

    public Tenant createTenant() {
        return createTenants(1).get(0);
    }

    public List<Tenant> createTenants(int count) {
        List<Tenant> tenants = Stream.generate(this::nameTenant).limit(count).toList();
        Message create = CreateTenantRequest.newBuilder().setName("Benchmark").build();
        runAll(count, i -> tenants.get(i).staff().call(create));
        return tenants;
    }

    public OperationResponse run(Call operation) {
        return read(operation, OperationResponse.parser());
    }

    /** Runs many operations at once, and returns their responses in the order in which they came. */
    public List<OperationResponse> runAll(int count, IntFunction<Call> operation) {
        return callAll(count, operation, OperationResponse.parser());
    }

    /** Makes calls with so many in flight, and does not look into the responses. */
    public void callAll(int count, int lanes, Encoding encoding, IntFunction<Call> call) {
        AtomicInteger sent = new AtomicInteger();
        try (Loop loop = new Loop()) {
            Supplier<byte[]> next = () -> call.apply(sent.getAndIncrement()).bytes(encoding);
            new Load(loop, callers(loop, Math.min(count, lanes), next, body -> {}), count).finish();
        }
    }

    public <T> T read(Call call, Parser<T> response) {
        return callAll(1, i -> call, response).get(0);
    }

    /** The Java client. All of them share their connections. */
    public TidelineClient client(String token) {
        return new TidelineClient(
                URI.create("http://" + address.getHostString() + ":" + address.getPort()), () -> token, HTTP);
    }

    public HttpConnection connect(Loop loop) {
        return new HttpConnection(loop, address);
    }

    /** Lanes that take turns through the operations, round and round, each time under a new key. */
    public List<Lane> writers(Loop loop, int lanes, List<byte[]> operations) {
        Supplier<byte[]> next = cycle(operations);
        return lanes(
                loop,
                lanes,
                http -> answered -> http.write(next.get(), body -> answered.accept(TidelineFrames.acknowledged(body))));
    }

    /** Lanes that take turns through the requests, and do not look into the responses. */
    public List<Lane> callers(Loop loop, int lanes, List<byte[]> requests) {
        return callers(loop, lanes, requests, "");
    }

    /** The same, but each response must hold the text. */
    public List<Lane> callers(Loop loop, int lanes, List<byte[]> requests, String expected) {
        Supplier<byte[]> next = cycle(requests);
        return lanes(loop, lanes, http -> answered -> http.call(next.get(), expected, () -> answered.accept(0)));
    }

    @Override
    public EventLog channel(int subscribers) {
        return channel(subscribers, 1);
    }

    /** One of so many channels that all the members see. */
    public EventLog channel(int subscribers, int channels) {
        return TidelineLog.channel(this, subscribers, channels);
    }

    @Override
    public EventLog fsyncedLog() {
        return log();
    }

    @Override
    public EventLog log() {
        return TidelineLog.published(this);
    }

    @Override
    public void close() {
        stop.run();
    }

    private <T> List<T> callAll(int count, IntFunction<Call> call, Parser<T> parser) {
        List<T> responses = new ArrayList<>();
        AtomicInteger sent = new AtomicInteger();
        Supplier<byte[]> next = () -> call.apply(sent.getAndIncrement()).bytes(Encoding.BINARY);
        try (Loop loop = new Loop()) {
            List<Lane> lanes = callers(loop, Math.min(count, SET_UP_LANES), next, body -> {
                try {
                    responses.add(parser.parseFrom(body));
                } catch (InvalidProtocolBufferException e) {
                    throw new UncheckedIOException(e);
                }
            });
            new Load(loop, lanes, count).finish();
        }
        return responses;
    }

    private List<Lane> callers(Loop loop, int lanes, Supplier<byte[]> next, Consumer<ByteBuffer> onBody) {
        return lanes(
                loop,
                lanes,
                http -> answered -> http.call(next.get(), body -> {
                    onBody.accept(body);
                    answered.accept(0);
                }));
    }

    private List<Lane> lanes(Loop loop, int count, Function<HttpConnection, Lane> lane) {
        return Stream.generate(() -> connect(loop)).limit(count).map(lane).toList();
    }

    private static Supplier<byte[]> cycle(List<byte[]> requests) {
        AtomicInteger sent = new AtomicInteger();
        return () -> requests.get(sent.getAndIncrement() % requests.size());
    }

    private boolean ready() {
        byte[] probe = "GET /readyz HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8);
        try (Loop loop = new Loop()) {
            new Load(loop, callers(loop, 1, List.of(probe)), 1).finish();
            return true;
        } catch (UncheckedIOException | IllegalStateException notYet) {
            return false;
        }
    }
}
