package dev.tideline.transport.health;

import dev.tideline.domain.failure.Code;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.json.JsonBytes;
import java.util.List;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/** {@code GET /readyz}: 200 when every check passes, else 503 with the reasons. */
public final class Readiness implements Routes, ApplicationListener<ContextClosedEvent> {
    private final List<ReadinessCheck> checks;
    private volatile boolean stopping;

    public Readiness(List<ReadinessCheck> checks) {
        this.checks = checks;
    }

    public List<String> problems() {
        return stopping
                ? List.of("shutting down")
                : checks.stream().flatMap(check -> check.problem().stream()).toList();
    }

    public boolean isStopping() {
        return stopping;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        stopping = true;
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.of(Endpoint.get("/readyz", exchange -> {
            List<String> problems = problems();
            return problems.isEmpty()
                    ? exchange.send(Exchange.JSON, JsonBytes.literal("{\"ready\":true}"))
                    : exchange.refuse(Code.UNAVAILABLE.because(String.join("; ", problems)));
        }));
    }
}
