package dev.tideline.gateway.console;

import static java.util.Objects.requireNonNull;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.http.Routes;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** {@code GET /console} and its files, which lie beside this class. */
public final class ConsoleRoutes implements Routes {
    private static final String PAGE = "/console";
    private static final String FILES = PAGE + "/";
    /** Has no room for {@code ..} or an escape, so nothing else on the class path can be named. */
    private static final Pattern FILE_NAME = Pattern.compile("(?:[a-z]+/)?[a-z-]+\\.(html|js|css|svg)");

    private static final Map<String, String> MEDIA_TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");
    /** With no Trusted Types policy allowed, the browser itself refuses to turn any string into markup. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self';"
            + " img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    @Override
    public List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get("/", ConsoleRoutes::redirect),
                Endpoint.get(PAGE, ConsoleRoutes::serve),
                Endpoint.get(FILES, ConsoleRoutes::serve));
    }

    /** The server's bare address is the first thing that a newcomer opens. */
    private static Mono<Void> redirect(Exchange exchange) {
        exchange.response().setStatusCode(HttpStatus.FOUND);
        exchange.response().getHeaders().set(HttpHeaders.LOCATION, PAGE);
        return exchange.response().setComplete();
    }

    private static Mono<Void> serve(Exchange exchange) {
        String path = exchange.request().getURI().getRawPath();
        Matcher name =
                FILE_NAME.matcher(path.length() > FILES.length() ? path.substring(FILES.length()) : "index.html");
        return Mono.fromCallable(() -> {
                    ClassPathResource file =
                            name.matches() ? new ClassPathResource(name.group(), ConsoleRoutes.class) : null;
                    if (file == null || !file.exists()) {
                        throw Code.NOT_FOUND.because("nothing is served at " + Refusal.quote(path));
                    }
                    return file.getContentAsByteArray();
                })
                .subscribeOn(Schedulers.boundedElastic())
                .flatMap(content -> {
                    HttpHeaders headers = exchange.response().getHeaders();
                    headers.set("content-security-policy", POLICY);
                    headers.set("x-content-type-options", "nosniff");
                    headers.set("referrer-policy", "no-referrer");
                    headers.set(HttpHeaders.CACHE_CONTROL, "no-cache");
                    return exchange.send(requireNonNull(MEDIA_TYPES.get(name.group(1))), content);
                });
    }
}
