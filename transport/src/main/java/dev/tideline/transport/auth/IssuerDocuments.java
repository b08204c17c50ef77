package dev.tideline.transport.auth;

import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.util.JSONObjectUtils;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;

/** Fetches an issuer's key set, through its discovery document unless the settings say where it is. */
final class IssuerDocuments {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final String issuerUri;
    private final @Nullable String keysUri;
    private final WebClient http = WebClient.builder()
            .clientConnector(
                    new ReactorClientHttpConnector(HttpClient.newConnection().proxyWithSystemProperties()))
            .build();

    IssuerDocuments(String issuerUri, @Nullable String keysUri) {
        this.issuerUri = issuerUri;
        this.keysUri = keysUri;
    }

    Mono<JWKSet> keys() {
        return (keysUri == null ? discover() : Mono.just(keysUri))
                .flatMap(this::get)
                .flatMap(json -> Mono.fromCallable(() -> JWKSet.parse(json)))
                .single()
                .timeout(PATIENCE);
    }

    /** Where OpenID Connect puts the document, and then the two places of RFC 8414. */
    private Mono<String> discover() {
        URI issuer = URI.create(issuerUri);
        String path = issuer.getRawPath().replaceFirst("/$", "");
        return Flux.just(
                        path + "/.well-known/openid-configuration",
                        "/.well-known/openid-configuration" + path,
                        "/.well-known/oauth-authorization-server" + path)
                .concatMap(place -> get(issuer.resolve(place).toString())
                        .onErrorComplete(error -> error instanceof WebClientResponseException answer
                                && answer.getStatusCode().is4xxClientError()))
                .next()
                .flatMap(json -> Mono.fromCallable(() -> keysUriIn(json)));
    }

    private String keysUriIn(String json) throws ParseException {
        var document = JSONObjectUtils.parse(json);
        if (!issuerUri.equals(JSONObjectUtils.getString(document, "issuer"))) {
            throw new ParseException("The discovery document is that of another issuer", 0);
        }
        return JSONObjectUtils.getString(document, "jwks_uri");
    }

    private Mono<String> get(String uri) {
        return http.get().uri(URI.create(uri)).retrieve().bodyToMono(String.class);
    }
}
