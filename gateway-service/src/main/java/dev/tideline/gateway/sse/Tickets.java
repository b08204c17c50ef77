package dev.tideline.gateway.sse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.wire.Wire;
import dev.tideline.internal.Caller;
import java.nio.ByteBuffer;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;

/**
 * A ticket stands in for a token in the URL of a stream. It holds the token's caller unchanged, so the stream has the
 * token's rights, and ends when the token expires or is revoked.
 */
public final class Tickets {
    private static final Duration GOOD_FOR = Duration.ofMinutes(1);

    private final byte[] key;
    private final Clock clock;

    record Ticket(String text, long expiresAtMs) {}

    /** Gateways that share {@code secret} take each other's tickets. */
    public Tickets(String secret, Clock clock) {
        this.clock = clock;
        try {
            // A key of its own, so that no ticket passes for a token, and no token for a ticket.
            key = new MACSigner(secret)
                    .sign(new JWSHeader(JWSAlgorithm.HS256), "stream tickets".getBytes(UTF_8))
                    .decode();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    Ticket issue(Caller caller) {
        long expiresAtMs = Math.min(clock.millis() + GOOD_FOR.toMillis(), caller.getExpiresAtMs());
        ByteBuffer content = ByteBuffer.allocate(Long.BYTES + caller.getSerializedSize())
                .putLong(expiresAtMs)
                .put(caller.toByteArray());
        JWSObject ticket = new JWSObject(new JWSHeader(JWSAlgorithm.HS256), new Payload(content.array()));
        try {
            ticket.sign(new MACSigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return new Ticket(ticket.serialize(), expiresAtMs);
    }

    Caller redeem(String text) {
        ByteBuffer content = ByteBuffer.wrap(verified(text));
        if (clock.millis() >= content.getLong()) {
            throw Code.UNAUTHENTICATED.because("the ticket has expired: get another from POST /v1/stream-ticket");
        }
        return Wire.decode(Caller.parser(), ByteString.copyFrom(content));
    }

    private byte[] verified(String text) {
        try {
            JWSObject ticket = JWSObject.parse(text);
            if (!ticket.verify(new MACVerifier(key))) {
                throw notOurs();
            }
            return ticket.getPayload().toBytes();
        } catch (ParseException | JOSEException e) {
            throw notOurs();
        }
    }

    private static Refusal notOurs() {
        return Code.UNAUTHENTICATED.because("the ticket is not one that POST /v1/stream-ticket gave");
    }
}
