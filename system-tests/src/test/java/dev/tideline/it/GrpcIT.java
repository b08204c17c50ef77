package dev.tideline.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Message;
import dev.tideline.domain.wire.Wire;
import dev.tideline.internal.HealthCheckRequest;
import dev.tideline.internal.HealthCheckResponse;
import dev.tideline.internal.ReflectionRequest;
import dev.tideline.internal.ReflectionResponse;
import dev.tideline.transport.rpc.Frames;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.GetStateResponse;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;

/** gRPC as it is on the wire. */
class GrpcIT {
    private static final String GET_STATE = "/tideline.v1.ServerService/GetState";
    private static final String CHECK = "/grpc.health.v1.Health/Check";

    private final TestTenant tenant = new TestTenant(TestServer.shared());

    /** {@code message} is the first, and empty if there is none. */
    private record Answer(HttpHeaders headers, ByteString message) {}

    @ParameterizedTest
    @ValueSource(strings = {GET_STATE, "/tideline.v1.ServerService/Subscribe"})
    void aRefusalIsTrailersOnly(String path) {
        Answer answer = call(path, GetStateRequest.getDefaultInstance(), "authorization", "Bearer nonsense");

        assertThat(answer.headers().get("grpc-status")).isEqualTo("16");
        assertThat(answer.headers().get("content-type")).isEqualTo("application/grpc");
        assertThat(answer.message()).isEmpty();
    }

    @Test
    void theLongestTimeoutIsNone() throws IOException {
        assertThat(GetStateResponse.parseFrom(
                                call(GET_STATE, GetStateRequest.getDefaultInstance(), "grpc-timeout", "99999999H")
                                        .message())
                        .getSeq())
                .isOne();
    }

    @Test
    void anUnknownCompressionIsToldTheKnownOne() {
        Answer answer = call(GET_STATE, GetStateRequest.getDefaultInstance(), "grpc-encoding", "snappy");

        assertThat(answer.headers().get("grpc-status")).isEqualTo("12");
        assertThat(answer.headers().get("grpc-accept-encoding")).isEqualTo("gzip");
    }

    @ParameterizedTest
    @CsvSource({
        "Check,'',SERVING",
        "Check,tideline.v1.ServerService,SERVING",
        "Watch,'',SERVING",
        "Watch,other,SERVICE_UNKNOWN"
    })
    void healthNeedsNoToken(String method, String service, HealthCheckResponse.ServingStatus status)
            throws IOException {
        Answer answer = call(
                "/grpc.health.v1.Health/" + method,
                HealthCheckRequest.newBuilder().setService(service).build(),
                "authorization",
                "");

        assertThat(HealthCheckResponse.parseFrom(answer.message()).getStatus()).isEqualTo(status);
    }

    @Test
    void theHealthOfAnUnknownServiceIsNotFound() {
        assertThat(call(
                                CHECK,
                                HealthCheckRequest.newBuilder()
                                        .setService("other")
                                        .build(),
                                "authorization",
                                "")
                        .headers()
                        .get("grpc-status"))
                .isEqualTo("5");
    }

    @Test
    void reflectionGivesAFileWithAllThatItImports() throws IOException {
        ReflectionRequest question = ReflectionRequest.newBuilder()
                .setSymbol("tideline.v1.ServerService")
                .build();

        ReflectionResponse answer = ReflectionResponse.parseFrom(
                call("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", question, "authorization", "")
                        .message());

        assertThat(answer.getOriginalRequest()).isEqualTo(question);
        assertThat(answer.getFiles().getFilesList())
                .map(file -> Wire.decode(FileDescriptorProto.parser(), file).getName())
                .containsExactlyInAnyOrder(
                        "tideline/v1/server_service.proto",
                        "tideline/v1/history.proto",
                        "tideline/v1/types.proto",
                        "tideline/v1/webhooks.proto");
    }

    private Answer call(String path, Message request, String header, String value) {
        byte[] frame = Frames.wrap(header.equals("grpc-encoding") ? 1 : 0, request.toByteArray());
        return HttpClient.newConnection()
                .protocol(HttpProtocol.H2C)
                .headers(headers -> headers.set("content-type", "application/grpc")
                        .set("authorization", "Bearer " + tenant.staffToken())
                        .set(header, value))
                .post()
                .uri(tenant.server.url() + path)
                .send(Mono.just(Unpooled.wrappedBuffer(frame)))
                .response((response, body) -> body.asByteArray()
                        .scan(ByteString.EMPTY, (all, more) -> all.concat(ByteString.copyFrom(more)))
                        .filter(all -> all.size() >= Frames.HEADER_BYTES
                                && all.size() - Frames.HEADER_BYTES
                                        >= all.asReadOnlyByteBuffer().getInt(1))
                        .map(all -> all.substring(Frames.HEADER_BYTES))
                        .defaultIfEmpty(ByteString.EMPTY)
                        .map(message -> new Answer(response.responseHeaders(), message)))
                .blockFirst(Duration.ofSeconds(20));
    }
}
