package dev.tideline.projector.streams;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** {@code tideline.projector}. {@code address} is the {@code host:port} at which gateways reach this process. */
@ConfigurationProperties("tideline.projector")
public record ProjectorSettings(
        @DefaultValue("data/projector") Path data,
        @Nullable String address,
        @DefaultValue("1") int standbyReplicas,
        @DefaultValue("128MB") DataSize cacheSize,
        @DefaultValue("false") boolean acceptLoss) {}
