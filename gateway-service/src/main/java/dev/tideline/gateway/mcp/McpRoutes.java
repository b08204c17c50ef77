package dev.tideline.gateway.mcp;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.gateway.feed.Feed;
import dev.tideline.gateway.reads.Reads;
import dev.tideline.gateway.schema.Api;
import dev.tideline.transport.auth.IssuerSettings;
import dev.tideline.transport.auth.Tokens;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.http.Routes;
import java.net.URI;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** {@code POST /mcp}. The server behind it is built for the first request, which keeps it out of the start-up time. */
public final class McpRoutes implements Routes {
    private static final String PATH = "/mcp";
    private static final String METADATA_PATH = "/.well-known/oauth-protected-resource";
    private static final Pattern LOOPBACK = Pattern.compile("https?://(localhost|127\\.0\\.0\\.1|\\[::1])(:[0-9]+)?");

    private final Tokens tokens;
    private final @Nullable String issuerUri;
    private final Mono<McpTransport> transport;

    public McpRoutes(Tokens tokens, IssuerSettings issuer, Mono<Api> api, Feed feed, Reads reads) {
        issuerUri = issuer.issuerUri();
        this.tokens = tokens;
        transport = api.publishOn(Schedulers.boundedElastic())
                .map(described -> McpTransport.serving(new Tools(described, feed, reads).all()))
                .cache();
    }

    @Override
    public List<Endpoint> endpoints() {
        Endpoint mcp = Endpoint.post(PATH, this::serve);
        return issuerUri == null
                ? List.of(mcp)
                : List.of(
                        mcp,
                        Endpoint.get(METADATA_PATH, this::describe),
                        Endpoint.get(METADATA_PATH + PATH, this::describe));
    }

    private Mono<Void> serve(Exchange exchange) {
        checkOrigin(exchange);
        return exchange.caller(tokens)
                .flatMap(caller -> exchange.body(0)
                        .flatMap(body -> transport.flatMap(server -> exchange.admission()
                                .inTurn(body.length, () -> server.serve(exchange, caller, body))
                                .flatMap(Function.identity()))))
                .doOnError(Refusal.class, refusal -> {
                    if (refusal.code() == Code.UNAUTHENTICATED && issuerUri != null) {
                        exchange.response()
                                .getHeaders()
                                .set(
                                        HttpHeaders.WWW_AUTHENTICATE,
                                        exchange.challenge() + ", resource_metadata=\"" + ownOrigin(exchange)
                                                + METADATA_PATH + PATH + "\"");
                    }
                });
    }

    /** RFC 9728, by which a host finds where to sign in. */
    private Mono<Void> describe(Exchange exchange) {
        ObjectNode metadata = JsonMapper.shared().createObjectNode().put("resource", ownOrigin(exchange) + PATH);
        metadata.putArray("authorization_servers").add(issuerUri);
        metadata.putArray("bearer_methods_supported").add("header");
        return exchange.send(Exchange.JSON, JsonMapper.shared().writeValueAsBytes(metadata));
    }

    /** A page on a rebound DNS name has the server's own origin too, so that counts only on loopback. */
    private static void checkOrigin(Exchange exchange) {
        String origin = exchange.header(HttpHeaders.ORIGIN);
        if (origin != null
                && exchange.response().getHeaders().getAccessControlAllowOrigin() == null
                && !(LOOPBACK.matcher(origin).matches() && origin.equals(ownOrigin(exchange)))) {
            throw Code.PERMISSION_DENIED.because(
                    "the origin " + Refusal.quote(origin) + " is not among tideline.http.allowed-origins");
        }
    }

    private static String ownOrigin(Exchange exchange) {
        URI uri = exchange.request().getURI();
        return ("https".equals(exchange.header("x-forwarded-proto")) ? "https" : uri.getScheme()) + "://"
                + uri.getRawAuthority();
    }
}
