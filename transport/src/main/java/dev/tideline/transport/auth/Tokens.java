package dev.tideline.transport.auth;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jwt.SignedJWT;
import dev.tideline.domain.event.Names;
import dev.tideline.domain.event.TokenRules;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.internal.Caller;
import dev.tideline.transport.capacity.Capacity;
import dev.tideline.v1.Actor;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtClaimNames;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.MappedJwtClaimSetConverter;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import reactor.core.publisher.Mono;

/** Turns a bearer token into a caller. A signature is checked once in a while, and the expiry on every call. */
public final class Tokens {
    private static final String BEARER = "Bearer ";
    private static final int MAX_CLIENT_LENGTH = 256;
    private static final Duration FURTHEST_ISSUE = Duration.ofDays(366);

    private static final int ENTRY_OVERHEAD_BYTES = 500;

    /** Stands for {@code iat} among the claims, out of Spring's sight. */
    private static final String ISSUED_AT = "tideline.iat";

    private final Cache<String, Verified> verified = Caffeine.newBuilder()
            .maximumWeight(Capacity.heapBytes() / 32)
            .weigher((String token, Verified known) ->
                    ENTRY_OVERHEAD_BYTES + token.length() + known.caller().getSerializedSize())
            .expireAfterWrite(Duration.ofMinutes(5))
            .executor(Runnable::run)
            .build();
    private final @Nullable JwtDecoder ownDecoder;
    private final @Nullable IssuerKeys issuerKeys;
    private final IssuerSettings issuer;
    private final Clock clock;

    /** {@code keys} are the issuer's as they were then; null for a token of our own. */
    private record Verified(Caller caller, @Nullable JWKSet keys) {}

    public Tokens(AuthSettings auth, IssuerSettings issuer, Clock clock) {
        this.issuer = issuer;
        this.clock = clock;
        ownDecoder = auth.signingSecret()
                .map(secret -> signatureOnly(
                        NimbusJwtDecoder.withSecretKey(secret.key()).build()))
                .orElse(null);
        issuerKeys = issuer.issuerUri() == null
                ? null
                : new IssuerKeys(new IssuerDocuments(issuer.issuerUri(), issuer.jwkSetUri()).keys(), clock);
        if (ownDecoder == null && issuerKeys == null) {
            throw new SetupProblem(
                    "No way to verify tokens: set TIDELINE_AUTH_SECRET or " + IssuerSettings.PREFIX + ".issuer-uri");
        }
    }

    /** The caller that an {@code Authorization} header proves. */
    public Mono<Caller> authenticate(@Nullable String authorization) {
        if (authorization == null || !authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return Mono.error(Code.UNAUTHENTICATED.because("the Authorization header must hold a Bearer token"));
        }
        String token = authorization.substring(BEARER.length()).strip();
        Verified known = verified.getIfPresent(token);
        if (known == null) {
            return verifyAndRemember(token);
        }
        return known.keys() == null
                ? unexpired(known.caller())
                : requireNonNull(issuerKeys)
                        .current()
                        .flatMap(keys ->
                                keys.equals(known.keys()) ? unexpired(known.caller()) : verifyAndRemember(token));
    }

    private Mono<Caller> verifyAndRemember(String token) {
        return Mono.defer(() -> verify(token))
                .onErrorMap(Tokens::explain)
                .doOnNext(known -> verified.put(token, known))
                .flatMap(known -> unexpired(known.caller()));
    }

    private Mono<Caller> unexpired(Caller caller) {
        return clock.millis() < caller.getExpiresAtMs() ? Mono.just(caller) : Mono.error(TokenRules.expired());
    }

    private Mono<Verified> verify(String token) {
        boolean own;
        try {
            own = JWSAlgorithm.HS256.equals(SignedJWT.parse(token).getHeader().getAlgorithm());
        } catch (ParseException e) {
            throw Refusal.invalid("it is not a signed JWT");
        }
        if (own && ownDecoder != null) {
            return Mono.just(new Verified(callerOf(ownDecoder.decode(token)), null));
        }
        if (own || issuerKeys == null) {
            throw Refusal.invalid("its algorithm is not accepted here");
        }
        return issuerKeys
                .current()
                .map(keys -> verify(token, keys))
                .onErrorResume(
                        BadJwtException.class, miss -> issuerKeys.afterMiss().map(keys -> verify(token, keys)));
    }

    private Verified verify(String token, JWKSet keys) {
        JwtDecoder decoder = signatureOnly(NimbusJwtDecoder.withJwkSource(new ImmutableJWKSet<>(keys))
                .jwsAlgorithms(algorithms -> Collections.addAll(algorithms, SignatureAlgorithm.values()))
                .build());
        return new Verified(callerOf(fromIssuer(decoder.decode(token))), keys);
    }

    private Jwt fromIssuer(Jwt jwt) {
        List<String> audiences = Objects.requireNonNullElse(jwt.getAudience(), List.of());
        if (!claim(jwt, JwtClaimNames.ISS, "").equals(issuer.issuerUri())
                || Collections.disjoint(audiences, issuer.audiences())) {
            throw Refusal.invalid("its iss or aud is not the one that this server expects");
        }
        return jwt;
    }

    private Caller callerOf(Jwt jwt) {
        Instant expiresAt = jwt.getExpiresAt();
        Instant notBefore = jwt.getNotBefore();
        Instant issuedAt = jwt.getClaimAsInstant(ISSUED_AT);
        if (expiresAt == null) {
            throw Refusal.invalid("it has no exp");
        }
        if (notBefore != null && notBefore.isAfter(clock.instant())) {
            throw Refusal.invalid("its nbf is still to come");
        }
        if (issuedAt != null && issuedAt.isAfter(clock.instant().plus(FURTHEST_ISSUE))) {
            throw Refusal.invalid(
                    "its iat is over a year ahead, where no revocation would reach it; iat counts seconds");
        }
        Actor actor = Actor.newBuilder()
                .setKind(claim(jwt, "kind", "person"))
                .setId(claim(jwt, "sub", ""))
                .setClient(claim(jwt, "client", ""))
                .build();
        String plane = claim(jwt, "plane", "client");
        Caller caller = Caller.newBuilder()
                .setTenant(claim(jwt, "tenant", ""))
                .setSubject(actor.getId())
                .setStaff(plane.equals("staff"))
                .setActor(
                        actor.getKind().equals("system")
                                ? actor.toBuilder().clearId().build()
                                : actor)
                .setDoor(claim(jwt, "door", "api"))
                .setIssuedAtEpochSecond(issuedAt == null ? 0 : issuedAt.getEpochSecond())
                .setExpiresAtMs(expiresAt.toEpochMilli())
                .build();
        Names.checkTenant("tenant", caller.getTenant());
        Names.checkMemberId("sub", caller.getSubject());
        Names.checkOneOf("plane", plane, Names.PLANES);
        Names.checkOneOf("kind", actor.getKind(), Names.ACTOR_KINDS);
        Names.checkOneOf("door", caller.getDoor(), Names.DOORS);
        Names.checkLength("client", actor.getClient(), MAX_CLIENT_LENGTH);
        return caller;
    }

    private static String claim(Jwt jwt, String name, String absent) {
        if (jwt.getClaims().getOrDefault(name, absent) instanceof String text) {
            return text;
        }
        throw Refusal.invalid(name + " must be a string");
    }

    private static Refusal explain(Throwable error) {
        if (error instanceof Refusal refusal) {
            return refusal.code() == Code.UNAVAILABLE
                    ? refusal
                    : Code.UNAUTHENTICATED.because("the token is not valid: " + refusal.getMessage());
        }
        return Code.UNAUTHENTICATED.because("the token is not valid: its signature or its times are wrong");
    }

    /** Spring's own checks allow a minute of leeway, and make up a missing iat, which would outlive a revocation. They also refuse an iat after exp, which IssueToken may give once the clock has been set back. */
    private static JwtDecoder signatureOnly(NimbusJwtDecoder decoder) {
        MappedJwtClaimSetConverter standard = MappedJwtClaimSetConverter.withDefaults(Map.of());
        decoder.setJwtValidator(jwt -> OAuth2TokenValidatorResult.success());
        decoder.setClaimSetConverter(claims -> {
            var converted = new HashMap<>(requireNonNull(standard.convert(claims)));
            converted.remove(JwtClaimNames.IAT);
            converted.compute(ISSUED_AT, (name, given) -> claims.get(JwtClaimNames.IAT));
            return converted;
        });
        return decoder;
    }
}
