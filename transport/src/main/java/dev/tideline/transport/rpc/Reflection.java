package dev.tideline.transport.rpc;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.ReflectionRequest;
import dev.tideline.internal.ReflectionResponse;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.http.Routes;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** gRPC server reflection, with which grpcurl and buf curl need no proto files. */
public record Reflection(Mono<FileDescriptorSet> schema) implements Routes {
    private static final int MAX_QUESTION_BYTES = 4096;

    @Override
    public List<Endpoint> endpoints() {
        return Stream.of("v1", "v1alpha")
                .map(version -> Endpoint.post(
                        "/grpc.reflection." + version + ".ServerReflection/ServerReflectionInfo", this::serve))
                .toList();
    }

    /** A client waits for each answer before it asks again, so the body is answered as it comes. */
    private Mono<Void> serve(Exchange exchange) {
        ContentType type = ContentType.of(exchange.header(HttpHeaders.CONTENT_TYPE));
        if (type == null || type.protocol() == Protocol.CONNECT_UNARY || type.encoding() != Encoding.BINARY) {
            return exchange.refuse(
                    415, Refusal.invalid("Content-Type must be application/grpc or application/connect+proto"));
        }
        exchange.admission().admitWithoutTenant();
        Protocol protocol = type.protocol();
        Flux<byte[]> answers = protocol.readMessages(exchange, MAX_QUESTION_BYTES)
                .map(bytes -> (ReflectionRequest) Encoding.BINARY.decode(bytes, ReflectionRequest.getDefaultInstance()))
                .concatMap(question -> schema.map(files -> Frames.wrap(
                        0,
                        answer(
                                        question,
                                        files.toBuilder()
                                                .addFile(HealthService.SERVICE
                                                        .getFile()
                                                        .toProto())
                                                .build())
                                .setValidHost(question.getHost())
                                .setOriginalRequest(question)
                                .build()
                                .toByteArray())))
                .concatWith(Mono.fromSupplier(() -> protocol.finish(exchange, null)))
                .onErrorResume(error -> Mono.just(protocol.finish(exchange, exchange.refusalFor(error))));
        ServerHttpResponse response = exchange.response();
        response.getHeaders().set(HttpHeaders.CONTENT_TYPE, type.name());
        return response.writeAndFlushWith(
                answers.map(frame -> Mono.just(response.bufferFactory().wrap(frame))));
    }

    private static ReflectionResponse.Builder answer(ReflectionRequest question, FileDescriptorSet schema) {
        return switch (question.getQuestionCase()) {
            case LIST_SERVICES -> services(schema);
            case FILE_NAME -> file(schema, file -> file.getName().equals(question.getFileName()));
            case SYMBOL -> file(schema, file -> declares(file, question.getSymbol()));
            case QUESTION_NOT_SET -> notFound();
        };
    }

    private static ReflectionResponse.Builder services(FileDescriptorSet schema) {
        ReflectionResponse.Builder answer = ReflectionResponse.newBuilder();
        schema.getFileList()
                .forEach(file -> file.getServiceList()
                        .forEach(service -> answer.getServicesBuilder()
                                .addServicesBuilder()
                                .setName(file.getPackage() + "." + service.getName())));
        return answer;
    }

    private static ReflectionResponse.Builder file(FileDescriptorSet schema, Predicate<FileDescriptorProto> wanted) {
        return schema.getFileList().stream()
                .filter(wanted)
                .findAny()
                .map(file -> ReflectionResponse.newBuilder()
                        .setFiles(ReflectionResponse.Files.newBuilder()
                                .addAllFiles(withImports(file, schema)
                                        .distinct()
                                        .map(FileDescriptorProto::toByteString)
                                        .toList())))
                .orElseGet(Reflection::notFound);
    }

    private static Stream<FileDescriptorProto> withImports(FileDescriptorProto file, FileDescriptorSet schema) {
        return Stream.concat(
                Stream.of(file),
                schema.getFileList().stream()
                        .filter(other -> file.getDependencyList().contains(other.getName()))
                        .flatMap(imported -> withImports(imported, schema)));
    }

    private static boolean declares(FileDescriptorProto file, String symbol) {
        return Stream.of(
                        file.getServiceList().stream().map(ServiceDescriptorProto::getName),
                        file.getMessageTypeList().stream().map(DescriptorProto::getName),
                        file.getEnumTypeList().stream().map(EnumDescriptorProto::getName))
                .flatMap(names -> names)
                .anyMatch(name -> (symbol + ".").startsWith(file.getPackage() + "." + name + "."));
    }

    private static ReflectionResponse.Builder notFound() {
        return ReflectionResponse.newBuilder()
                .setError(ReflectionResponse.Error.newBuilder()
                        .setCode(Code.NOT_FOUND.number())
                        .setMessage("the schema has no such name"));
    }
}
