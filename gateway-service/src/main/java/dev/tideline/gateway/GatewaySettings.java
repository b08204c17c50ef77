package dev.tideline.gateway;

import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.kafka.LogSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * {@code tideline.gateway}. With no {@code partitions} named, it serves all of them. With {@code
 * projectorCertificates}, a PEM file of those to trust, it calls the projectors over TLS.
 */
@ConfigurationProperties("tideline.gateway")
public record GatewaySettings(
        @DefaultValue("data/gateway") Path data,
        @DefaultValue List<Integer> partitions,
        @DefaultValue List<String> projectors,
        @Nullable Path projectorCertificates,
        @DefaultValue("320MB") DataSize cacheSize) {
    public List<Integer> served(LogSettings log) {
        if (partitions.stream().anyMatch(partition -> partition < 0 || partition >= log.partitions())) {
            throw new SetupProblem("tideline.gateway.partitions must be from 0 to " + (log.partitions() - 1));
        }
        return partitions.isEmpty()
                ? IntStream.range(0, log.partitions()).boxed().toList()
                : partitions.stream().distinct().toList();
    }
}
