package dev.tideline.gateway.reads;

import com.google.protobuf.Descriptors;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Message;
import dev.tideline.domain.event.Names;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.signal.Signals;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Query;
import dev.tideline.internal.TokenCutoff;
import dev.tideline.transport.auth.AuthSettings;
import dev.tideline.transport.auth.SigningSecret;
import dev.tideline.transport.rpc.Procedures;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.IssueTokenRequest;
import dev.tideline.v1.IssueTokenResponse;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.SendTypingRequest;
import dev.tideline.v1.SetPresenceRequest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import reactor.core.publisher.Mono;

/** ServerService's unary calls, for every door. */
public final class Reads {
    private static final int USUAL_TTL_SECONDS = 3600;
    private static final int MAX_TTL_SECONDS = 86_400;

    private final Consistency consistency;
    private final HistoryPolls history;
    private final Signals signals;
    private final Optional<SigningSecret> secret;
    private final Clock clock;

    /** One call: the default instance of its request, and what gives its encoded response. */
    public record Read(Message prototype, BiFunction<Caller, Message, Mono<byte[]>> handler) {}

    public Reads(Consistency consistency, Signals signals, AuthSettings auth, Clock clock) {
        this.consistency = consistency;
        this.signals = signals;
        history = new HistoryPolls(consistency, clock);
        this.clock = clock;
        secret = auth.signingSecret();
    }

    public static Descriptors.ServiceDescriptor service() {
        return GetStateRequest.getDescriptor().getFile().findServiceByName("ServerService");
    }

    /** A call that is not named here is the projector's answer as it stands. */
    public Read of(MethodDescriptor method) {
        return switch (method.getName()) {
            case "GetState" -> new Read(GetStateRequest.getDefaultInstance(), (caller, request) -> state(caller));
            case "ReadEvents" ->
                new Read(
                        ReadEventsRequest.getDefaultInstance(),
                        (caller, request) -> history.read(caller, (ReadEventsRequest) request));
            case "IssueToken" ->
                new Read(
                        IssueTokenRequest.getDefaultInstance(),
                        (caller, request) -> issueToken(caller, (IssueTokenRequest) request));
            case "SendTyping" ->
                new Read(
                        SendTypingRequest.getDefaultInstance(),
                        (caller, request) -> sendTyping(caller, (SendTypingRequest) request));
            case "SetPresence" ->
                new Read(
                        SetPresenceRequest.getDefaultInstance(),
                        (caller, request) -> setPresence(caller, (SetPresenceRequest) request));
            default -> {
                FieldDescriptor field = Procedures.fieldFor(method, Query.getDescriptor());
                yield new Read(
                        (Message) Query.getDefaultInstance().getField(field),
                        (caller, request) -> ask(caller, Query.newBuilder().setField(field, request))
                                .map(answer -> answer.getResult().toByteArray()));
            }
        };
    }

    /** Protobuf merges by concatenation, so presences are added without decoding the snapshot. */
    private Mono<byte[]> state(Caller caller) {
        return ask(caller, Query.newBuilder().setGetState(GetStateRequest.getDefaultInstance()))
                .map(answer -> answer.getResult()
                        .concat(GetStateResponse.newBuilder()
                                .addAllPresences(signals.presences(caller.getTenant()))
                                .build()
                                .toByteString())
                        .toByteArray());
    }

    private Mono<byte[]> issueToken(Caller caller, IssueTokenRequest request) {
        Names.checkMemberId("member_id", request.getMemberId());
        if (request.getTtlSeconds() < 0 || request.getTtlSeconds() > MAX_TTL_SECONDS) {
            throw Refusal.invalid("ttl_seconds must be from 1 to " + MAX_TTL_SECONDS);
        }
        return ask(caller, Query.newBuilder().setIssueToken(request)).flatMap(answer -> {
            Instant earliest = Instant.ofEpochSecond(
                    Wire.decode(TokenCutoff.parser(), answer.getResult()).getRefusedThroughEpochSecond() + 1);
            // A revocation covers its whole second. A token that was dated ahead would outlive another in that second.
            long waitMs = Math.min(earliest.toEpochMilli() - clock.millis(), 1000);
            Mono<byte[]> token = Mono.fromSupplier(() -> mint(caller.getTenant(), request, earliest));
            return waitMs > 0 ? token.delaySubscription(Duration.ofMillis(waitMs)) : token;
        });
    }

    private byte[] mint(String tenant, IssueTokenRequest request, Instant earliest) {
        Instant now = Instant.ofEpochSecond(clock.instant().getEpochSecond());
        Instant expiry = now.plusSeconds(request.getTtlSeconds() == 0 ? USUAL_TTL_SECONDS : request.getTtlSeconds());
        String token = secret.orElseThrow(() -> Code.FAILED_PRECONDITION.because(
                        "this server holds no secret: get tokens from its OIDC issuer"))
                .mint(tenant, request.getMemberId(), false, now.isBefore(earliest) ? earliest : now, expiry);
        return IssueTokenResponse.newBuilder()
                .setToken(token)
                .setExpiresAtMs(expiry.toEpochMilli())
                .build()
                .toByteArray();
    }

    private Mono<byte[]> sendTyping(Caller caller, SendTypingRequest request) {
        if (request.getChannelId().isEmpty()) {
            throw Refusal.invalid("channel_id is required");
        }
        return ask(caller, Query.newBuilder().setMaySignal(request.getChannelId()))
                .flatMap(answer -> signals.type(caller, request.getChannelId(), answer))
                .thenReturn(new byte[0]);
    }

    private Mono<byte[]> setPresence(Caller caller, SetPresenceRequest request) {
        Names.checkOneOf(
                "status", request.getStatus().name(), List.of("PRESENCE_STATUS_ONLINE", "PRESENCE_STATUS_AWAY"));
        return ask(caller, Query.newBuilder().setMaySignal(""))
                .flatMap(answer -> signals.choose(caller, request.getStatus()))
                .thenReturn(new byte[0]);
    }

    private Mono<Answer> ask(Caller caller, Query.Builder query) {
        return consistency.read(query.setCaller(caller).build());
    }
}
