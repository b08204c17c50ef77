package dev.tideline.gateway.stream;

import dev.tideline.domain.failure.SetupProblem;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** {@code tideline.stream}, beside its window. The count of streams is for each member, on each gateway. */
@ConfigurationProperties("tideline.stream")
public record StreamSettings(
        @DefaultValue("25s") Duration heartbeat,
        @DefaultValue("1024") int maxPerMember) {
    public StreamSettings {
        if (heartbeat.toMillis() < 1 || maxPerMember < 1) {
            throw new SetupProblem("tideline.stream.heartbeat and tideline.stream.max-per-member must be above zero");
        }
    }
}
