package dev.tideline.transport.health;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** {@code tideline.management}. Without a port, metrics are not served. */
@ConfigurationProperties("tideline.management")
public record ManagementSettings(
        @Nullable Integer port, @DefaultValue("127.0.0.1") String address) {}
