package dev.tideline.standalone;

import static java.util.Objects.requireNonNull;

import dev.tideline.gateway.GatewaySettings;
import dev.tideline.gateway.stream.StreamSettings;
import dev.tideline.ingest.IngestSettings;
import dev.tideline.projector.ProjectorSettings;
import dev.tideline.runtime.auth.AuthSettings;
import dev.tideline.runtime.failure.SetupProblem;
import dev.tideline.runtime.health.ManagementSettings;
import dev.tideline.runtime.http.HttpSettings;
import dev.tideline.runtime.log.LogSettings;
import dev.tideline.runtime.log.Windows;
import dev.tideline.runtime.query.InternalSettings;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;

/** Refuses a misspelt {@code --tideline.} setting, which would otherwise leave the default quietly in force. */
final class KnownSettings {
    private static final List<Class<?>> GROUPS = List.of(
            AuthSettings.class,
            DiskSettings.class,
            GatewaySettings.class,
            HttpSettings.class,
            IngestSettings.class,
            InternalSettings.class,
            LogSettings.class,
            ManagementSettings.class,
            ProjectorSettings.class,
            StreamSettings.class,
            Windows.class);

    private KnownSettings() {}

    static void check(ConfigurableEnvironment environment) {
        List<ConfigurationPropertyName> known = GROUPS.stream()
                .flatMap(group -> namesIn(
                        requireNonNull(group.getAnnotation(ConfigurationProperties.class))
                                .value(),
                        group))
                .map(name -> ConfigurationPropertyName.adapt(name, '.'))
                .toList();
        if (environment.getPropertySources().get(CommandLinePropertySource.COMMAND_LINE_PROPERTY_SOURCE_NAME)
                instanceof EnumerablePropertySource<?> given) {
            for (String name : given.getPropertyNames()) {
                ConfigurationPropertyName parsed = ConfigurationPropertyName.adapt(name, '.');
                if (name.startsWith("tideline.")
                        && known.stream()
                                .noneMatch(setting -> setting.equals(parsed)
                                        || (parsed.isLastElementIndexed() && setting.isParentOf(parsed)))) {
                    throw new SetupProblem("--" + name + " is not a setting; docs/settings.md lists them");
                }
            }
        }
    }

    private static Stream<String> namesIn(String prefix, Class<?> group) {
        return Arrays.stream(group.getRecordComponents())
                .flatMap(part -> part.getType().isRecord()
                        ? namesIn(prefix + "." + part.getName(), part.getType())
                        : Stream.of(prefix + "." + part.getName()));
    }
}
