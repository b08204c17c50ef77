package dev.tideline.standalone;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class KnownSettingsTest {
    private final StandardEnvironment environment = new StandardEnvironment();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "feed.keep-for",
                "stream.keep-for",
                "stream.heartbeat",
                "log.erase-within",
                "log.max-bytes",
                "log.segment-bytes",
                "disk.min-free",
                "http.stall-timeout",
                "ingest.timeout",
                "ingest.queue-size",
                "ingest.tenant-queue-size",
                "gateway.cache-size",
                "projector.cache-size"
            })
    void anAmountNeedsAUnit(String name) {
        give("tideline." + name, 365);

        assertThatThrownBy(() -> KnownSettings.check(environment))
                .hasMessageStartingWith("tideline." + name + " is 365, which needs a unit");
    }

    @Test
    void soDoesOneFromTheEnvironment() {
        environment
                .getPropertySources()
                .replace(
                        StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                        new SystemEnvironmentPropertySource(
                                StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                                Map.of("TIDELINE_FEED_KEEPFOR", " 7")));

        assertThatThrownBy(() -> KnownSettings.check(environment)).hasMessageContaining("keep-for is 7");
    }

    @Test
    void aCapitalMIsNotTakenForMinutes() {
        give("tideline.stream.keep-events", 7);
        give("tideline.stream.keep-for", "6m");
        assertThatCode(() -> KnownSettings.check(environment)).doesNotThrowAnyException();

        give("tideline.feed.keepFor", "6M");
        assertThatThrownBy(() -> KnownSettings.check(environment)).hasMessageContaining("months or minutes");
    }

    private void give(String name, Object value) {
        environment.getPropertySources().addFirst(new MapPropertySource(name, Map.of(name, value)));
    }
}
