package dev.tideline.transport.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.tideline.domain.Fuzz;
import dev.tideline.domain.event.TokenRules;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.internal.Caller;
import dev.tideline.v1.Actor;
import dev.tideline.v1.TokenRevocation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokensTest {
    private static final String SECRET = "0123456789abcdef".repeat(4);
    private static final long NOW = 1_800_000_000;
    private static final IssuerSettings NO_ISSUER = new IssuerSettings(null, null, List.of());

    private static RSAKey issuerKey;
    private static HttpServer issuer;
    private static String issuerUri;

    private final AtomicInteger fetches = new AtomicInteger();

    /** Null while the issuer is down. */
    private volatile JWKSet published = new JWKSet(issuerKey);

    private volatile Instant now = Instant.ofEpochSecond(NOW);
    private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    private Tokens tokens = new Tokens(new AuthSettings(SECRET), NO_ISSUER, clock);

    @BeforeAll
    static void startIssuer() throws IOException, JOSEException {
        issuerKey = new RSAKeyGenerator(2048).generate();
        issuer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        issuerUri = "http://localhost:" + issuer.getAddress().getPort();
        serve("/keys", 200, new JWKSet(issuerKey).toString());
        serve("/down", 503, "{}");
        serve(
                "/.well-known/openid-configuration",
                200,
                "{\"issuer\":\"%1$s\",\"jwks_uri\":\"%1$s/keys\"}".formatted(issuerUri));
        issuer.start();
    }

    @AfterAll
    static void stopIssuer() {
        issuer.stop(0);
    }

    @Test
    void theLeastTokenIsAPersonOnTheClientPlane() throws JOSEException {
        assertThat(accept(own(claims())))
                .isEqualTo(Caller.newBuilder()
                        .setTenant("acme")
                        .setSubject("auth0|42")
                        .setActor(Actor.newBuilder().setKind("person").setId("auth0|42"))
                        .setDoor("api")
                        .setExpiresAtMs((NOW + 60) * 1000)
                        .build());
    }

    @Test
    void claimsFillTheCaller() throws JOSEException {
        Caller caller = accept(own(claims().claim("plane", "staff")
                .claim("kind", "agent")
                .claim("door", "mcp")
                .claim("client", "bot")
                .claim("iat", NOW)));

        assertThat(caller.getStaff()).isTrue();
        assertThat(caller.getDoor()).isEqualTo("mcp");
        assertThat(caller.getActor())
                .extracting(Actor::getKind, Actor::getClient)
                .containsExactly("agent", "bot");
        assertThat(caller.getIssuedAtEpochSecond()).isEqualTo(NOW);
    }

    @Test
    void aTokenThatWasAcceptedExpiresWithNoLeeway() throws JOSEException {
        String token = own(claims());
        now = now.plusMillis(59_999);
        accept(token);

        now = now.plusMillis(1);
        assertRefused(token, "expired");
    }

    @Test
    void aTokenWithNoIatFallsToAnyRevocation() throws JOSEException {
        TokenRevocation revocation = TokenRevocation.newBuilder()
                .setMemberId("auth0|42")
                .setThroughEpochSecond(NOW)
                .build();

        assertThat(TokenRules.isRevoked(accept(own(claims())), revocation)).isTrue();
        assertThat(TokenRules.isRevoked(accept(own(claims().claim("iat", NOW))), revocation))
                .isTrue();
        assertThat(TokenRules.isRevoked(accept(own(claims().claim("iat", NOW + 1))), revocation))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"exp,", "tenant,", "tenant,Acme", "sub,", "sub,a b", "plane,root", "kind,robot", "door,back"})
    void aMissingOrWrongClaimIsNamed(String name, String value) throws JOSEException {
        assertRefused(own(claims().claim(name, value)), name);
    }

    @Test
    void wrongTimesAreRefused() throws JOSEException {
        assertRefused(own(claims().claim("nbf", NOW + 1)), "nbf");
        assertRefused(own(claims().claim("exp", "soon")), "not valid");
        assertRefused(own(claims().claim("iat", 1000 * NOW)), "iat counts seconds");
        assertRefused(own(claims().claim("iat", NOW).claim("exp", NOW - 1)), "token");
    }

    @Test
    void onlyHs256WithTheSecretIsAccepted() throws JOSEException {
        assertRefused(new PlainJWT(claims().build()).serialize(), "not a signed JWT");
        assertRefused(sign(JWSAlgorithm.HS512, new MACSigner(SECRET), claims()), "algorithm");
        assertRefused(fromIssuer(issuerKey, issuerUri, "tideline"), "algorithm");
        assertRefused(sign(JWSAlgorithm.HS256, new MACSigner("x".repeat(32)), claims()), "signature");
    }

    @Test
    void aDamagedTokenIsUnauthenticated() throws JOSEException {
        String token = own(claims());
        int dot = token.lastIndexOf('.');
        Random random = new Random(1);
        for (int attempt = 0; attempt < 500; attempt++) {
            String damaged = new String(Fuzz.damage(token.substring(0, dot).getBytes(UTF_8), random), UTF_8)
                    + token.substring(dot);
            if (!damaged.strip().equals(token)) {
                assertRefused(damaged, "not valid");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anIssuersTokenNeedsItsKeyIssAndAud(boolean byDiscovery) throws JOSEException {
        trustOnly(byDiscovery ? null : issuerUri + "/keys");

        assertThat(accept(fromIssuer(issuerKey, issuerUri, "tideline")).getTenant())
                .isEqualTo("acme");
        assertRefused(fromIssuer(issuerKey, issuerUri + "/other", "tideline"), "iss");
        assertRefused(fromIssuer(issuerKey, null, "tideline"), "iss");
        assertRefused(fromIssuer(issuerKey, issuerUri, "other"), "aud");
        assertRefused(fromIssuer(issuerKey, issuerUri, null), "aud");
        assertRefused(fromIssuer(new RSAKeyGenerator(2048).generate(), issuerUri, "tideline"), "signature");
        assertRefused(
                sign(JWSAlgorithm.HS256, new MACSigner(issuerKey.toPublicKey().getEncoded()), claims()), "algorithm");
    }

    @Test
    void anIssuerThatIsDownIsNotTheCallersFault() throws JOSEException {
        trustOnly(issuerUri + "/down");
        assertUnavailable(fromIssuer(issuerKey, issuerUri, "tideline"));
    }

    @Test
    void aDiscoveryDocumentThatIsMissingIsNotTheCallersFault() throws JOSEException {
        tokens = new Tokens(
                new AuthSettings(null), new IssuerSettings(issuerUri + "/down", null, List.of("tideline")), clock);

        assertUnavailable(fromIssuer(issuerKey, issuerUri + "/down", "tideline"));
    }

    @Test
    void aSilentIssuerIsGivenUpOn() throws IOException, JOSEException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            trustOnly("http://localhost:" + silent.getLocalPort());

            assertUnavailable(fromIssuer(issuerKey, issuerUri, "tideline"));
        }
    }

    @Test
    void aWithdrawnKeyIsRefusedWithinAMinuteEvenForAKnownToken() throws JOSEException {
        String token = trustChangingKeys();
        published = new JWKSet(new ECKeyGenerator(Curve.P_256).generate());

        now = now.plusSeconds(60);

        assertRefused(token, "signature");
    }

    @Test
    void aNewKeyOfAnotherAlgorithmWorksAtOnce() throws JOSEException {
        trustChangingKeys();
        ECKey next = new ECKeyGenerator(Curve.P_256).generate();
        published = new JWKSet(next);

        assertThat(accept(sign(
                                JWSAlgorithm.ES256,
                                new ECDSASigner(next),
                                claims().issuer(issuerUri).audience("tideline")))
                        .getTenant())
                .isEqualTo("acme");
    }

    @Test
    void unknownKeysCannotKeepTheIssuerBusy() throws JOSEException {
        trustChangingKeys();
        ECDSASigner stranger = new ECDSASigner(new ECKeyGenerator(Curve.P_256).generate());

        for (int number = 0; number < 20; number++) {
            SignedJWT token = new SignedJWT(
                    new JWSHeader.Builder(JWSAlgorithm.ES256)
                            .keyID("k" + number)
                            .build(),
                    claims().build());
            token.sign(stranger);
            assertRefused(token.serialize(), "signature");
        }

        assertThat(fetches).hasValue(2);
    }

    @Test
    void knownKeysOutlastAShortOutageOnly() throws JOSEException {
        String token = trustChangingKeys();
        published = null;

        now = now.plus(Duration.ofMinutes(9));
        assertThat(accept(token).getTenant()).isEqualTo("acme");
        now = now.plus(Duration.ofMinutes(2));
        assertUnavailable(token);

        published = new JWKSet(issuerKey);
        now = now.plusSeconds(5);
        assertThat(accept(token).getTenant()).isEqualTo("acme");
    }

    @Test
    void thereIsNoOpenOrWeakSetUp() {
        assertThatThrownBy(() -> new Tokens(new AuthSettings(null), NO_ISSUER, clock))
                .isInstanceOf(SetupProblem.class);
        assertThatThrownBy(() -> new SigningSecret("x".repeat(31))).isInstanceOf(SetupProblem.class);
        assertThatThrownBy(() -> new IssuerSettings(issuerUri, null, List.of())).isInstanceOf(SetupProblem.class);
    }

    private void trustOnly(String keysUri) {
        tokens = new Tokens(new AuthSettings(null), new IssuerSettings(issuerUri, keysUri, List.of("tideline")), clock);
    }

    /** Returns a long-lived token that has been accepted once. */
    @CanIgnoreReturnValue
    private String trustChangingKeys() throws JOSEException {
        String path = "/" + UUID.randomUUID();
        issuer.createContext(path, exchange -> {
            try (exchange) {
                fetches.incrementAndGet();
                JWKSet keys = published;
                exchange.sendResponseHeaders(keys == null ? 503 : 200, 0);
                exchange.getResponseBody().write(String.valueOf(keys).getBytes(UTF_8));
            }
        });
        trustOnly(issuerUri + path);
        String token = sign(
                JWSAlgorithm.RS256,
                new RSASSASigner(issuerKey),
                claims().issuer(issuerUri).audience("tideline").claim("exp", NOW + 3600));
        accept(token);
        return token;
    }

    private void assertUnavailable(String token) {
        assertThatThrownBy(() -> accept(token)).hasFieldOrPropertyWithValue("code", Code.UNAVAILABLE);
    }

    private Caller accept(String token) {
        return tokens.authenticate("Bearer " + token).block();
    }

    private void assertRefused(String token, String cause) {
        assertThatThrownBy(() -> accept(token), "%s", token)
                .hasFieldOrPropertyWithValue("code", Code.UNAUTHENTICATED)
                .hasMessageContaining(cause);
    }

    private static JWTClaimsSet.Builder claims() {
        return new JWTClaimsSet.Builder()
                .subject("auth0|42")
                .claim("tenant", "acme")
                .claim("exp", NOW + 60);
    }

    private static String own(JWTClaimsSet.Builder claims) throws JOSEException {
        return sign(JWSAlgorithm.HS256, new MACSigner(SECRET), claims);
    }

    private static String fromIssuer(RSAKey key, String iss, String aud) throws JOSEException {
        return sign(
                JWSAlgorithm.RS256, new RSASSASigner(key), claims().issuer(iss).audience(aud));
    }

    private static String sign(JWSAlgorithm algorithm, JWSSigner signer, JWTClaimsSet.Builder claims)
            throws JOSEException {
        SignedJWT token = new SignedJWT(new JWSHeader(algorithm), claims.build());
        token.sign(signer);
        return token.serialize();
    }

    private static void serve(String path, int status, String json) {
        issuer.createContext(path, exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(json.getBytes(UTF_8));
            }
        });
    }
}
