package dev.tideline.ingest.append;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** {@code tideline.ingest}. The rate and the first queue bound are for each tenant, in each ingest process. */
@ConfigurationProperties("tideline.ingest")
public record IngestSettings(
        @DefaultValue("2000000") long tenantEventsPerSecond,
        @DefaultValue("32MB") DataSize tenantQueueSize,
        @DefaultValue("96MB") DataSize queueSize,
        @DefaultValue("15s") Duration timeout) {}
