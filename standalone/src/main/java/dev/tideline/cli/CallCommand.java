package dev.tideline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.tideline.client.Methods;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.transport.json.ProtoJson;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "call", description = "Makes one call, and prints its answer as JSON.")
final class CallCommand implements Callable<Integer> {
    private static final List<MethodDescriptor> UNARY =
            Methods.ALL.stream().filter(method -> !method.isServerStreaming()).toList();

    @Parameters(index = "0", paramLabel = "METHOD", description = "Such as AddMember or GetState.")
    private String methodName = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "JSON", description = "The request. - is standard input.")
    private String json = "{}";

    @Option(names = "--key", paramLabel = "KEY", description = "An idempotency key, to make a second run harmless.")
    private String idempotencyKey = UUID.randomUUID().toString();

    @Mixin
    private ServerOptions server = new ServerOptions();

    @Override
    public Integer call() throws IOException {
        if (!idempotencyKey.matches("[!-~]+")) {
            throw new CliException("--key must be printable ASCII with no spaces.");
        }
        Message request = request(method());
        System.out.writeBytes(ProtoJson.print(server.client().call(request, idempotencyKey)));
        System.out.println();
        return 0;
    }

    private MethodDescriptor method() {
        String name = methodName.substring(methodName.lastIndexOf('/') + 1);
        return UNARY.stream()
                .filter(method -> method.getName().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new CliException(Refusal.quote(name) + " is not a unary method. These are: "
                        + UNARY.stream().map(MethodDescriptor::getName).sorted().collect(joining(", "))));
    }

    private Message request(MethodDescriptor method) throws IOException {
        // The JVM puts this character for argument bytes that the locale cannot decode.
        if (json.contains("\uFFFD")) {
            throw new CliException("The locale cannot decode the JSON argument. Pass - and pipe it in as UTF-8.");
        }
        try {
            return ProtoJson.parse(
                    json.equals("-") ? System.in.readAllBytes() : json.getBytes(UTF_8),
                    DynamicMessage.getDefaultInstance(method.getInputType()));
        } catch (Refusal refusal) {
            throw new CliException("invalid_argument: " + refusal.getMessage());
        }
    }
}
