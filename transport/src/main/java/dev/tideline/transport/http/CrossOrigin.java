package dev.tideline.transport.http;

import java.time.Duration;
import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.web.cors.CorsConfiguration;

/** CORS for the origins that the operator names. Tokens travel in headers, so credentials are never allowed. */
final class CrossOrigin {
    private final CorsConfiguration origins = new CorsConfiguration();
    private final boolean off;

    CrossOrigin(List<String> allowedOrigins) {
        origins.setAllowedOriginPatterns(allowedOrigins);
        off = allowedOrigins.isEmpty();
    }

    /** Adds the headers that an allowed origin needs, and tells whether they are the whole answer. */
    boolean answersPreflight(Exchange exchange) {
        if (off) {
            return false;
        }
        HttpHeaders headers = exchange.response().getHeaders();
        // Also when the origin is absent or refused, or a cache would give that answer to an allowed one.
        headers.add(HttpHeaders.VARY, HttpHeaders.ORIGIN);
        String origin = origins.checkOrigin(exchange.header(HttpHeaders.ORIGIN));
        if (origin == null) {
            return false;
        }
        headers.setAccessControlAllowOrigin(origin);
        headers.setAccessControlExposeHeaders(
                List.of("x-request-id", "retry-after", "www-authenticate", "grpc-status", "grpc-message"));
        if (!exchange.request().getMethod().equals(HttpMethod.OPTIONS)) {
            return false;
        }
        exchange.response().setStatusCode(HttpStatus.NO_CONTENT);
        headers.setAccessControlAllowMethods(List.of(HttpMethod.GET, HttpMethod.POST));
        headers.setAccessControlAllowHeaders(exchange.request().getHeaders().getAccessControlRequestHeaders());
        headers.setAccessControlMaxAge(Duration.ofHours(2));
        return true;
    }
}
