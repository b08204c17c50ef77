package dev.tideline.transport.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.tideline.domain.event.Names;
import dev.tideline.domain.failure.SetupProblem;
import java.time.Instant;
import java.util.Date;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** The operator's HS256 secret. */
public final class SigningSecret {
    private static final int MIN_BYTES = 32;

    private final SecretKey key;

    public SigningSecret(String secret) {
        byte[] bytes = secret.getBytes(UTF_8);
        if (bytes.length < MIN_BYTES) {
            throw new SetupProblem("TIDELINE_AUTH_SECRET has " + bytes.length + " bytes and needs " + MIN_BYTES
                    + " or more; `openssl rand -hex 32` makes one");
        }
        key = new SecretKeySpec(bytes, "HmacSHA256");
    }

    SecretKey key() {
        return key;
    }

    @SuppressWarnings("JavaUtilDate") // Nimbus takes dates.
    public String mint(String tenant, String subject, boolean staff, Instant issuedAt, Instant expiresAt) {
        Names.checkTenant("tenant", tenant);
        Names.checkMemberId("sub", subject);
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.HS256)
                        .type(JOSEObjectType.JWT)
                        .build(),
                new JWTClaimsSet.Builder()
                        .subject(subject)
                        .claim("tenant", tenant)
                        .claim("plane", staff ? "staff" : "client")
                        .claim("kind", staff ? "service_account" : "person")
                        .issueTime(Date.from(issuedAt))
                        .expirationTime(Date.from(expiresAt))
                        .build());
        try {
            token.sign(new MACSigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return token.serialize();
    }
}
