package dev.tideline.transport.http;

import dev.tideline.domain.failure.SetupProblem;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** {@code tideline.http}. A large transfer that has not moved for {@code stallTimeout} is ended. */
@ConfigurationProperties("tideline.http")
public record HttpSettings(
        @DefaultValue List<String> allowedOrigins,
        @DefaultValue("60s") Duration stallTimeout) {
    public HttpSettings {
        if (stallTimeout.toMillis() < 1) {
            throw new SetupProblem("tideline.http.stall-timeout must be above zero");
        }
    }
}
