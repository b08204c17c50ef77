package dev.tideline.standalone;

import static java.util.Objects.requireNonNull;

import dev.tideline.domain.failure.SetupProblem;
import dev.tideline.gateway.GatewaySettings;
import dev.tideline.gateway.stream.StreamSettings;
import dev.tideline.ingest.append.IngestSettings;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Windows;
import dev.tideline.projector.streams.ProjectorSettings;
import dev.tideline.transport.auth.AuthSettings;
import dev.tideline.transport.health.ManagementSettings;
import dev.tideline.transport.http.HttpSettings;
import dev.tideline.transport.query.InternalSettings;
import dev.tideline.transport.webhook.WebhookSettings;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.util.unit.DataSize;

/** Refuses the settings that Spring would quietly take amiss: a misspelt name, and an amount with no unit. */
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
            WebhookSettings.class,
            Windows.class);

    private static final Pattern BARE_NUMBER = Pattern.compile("[+-]?[0-9]+");

    private record Setting(ConfigurationPropertyName name, Class<?> type) {}

    private KnownSettings() {}

    static void check(ConfigurableEnvironment environment) {
        List<Setting> known = GROUPS.stream()
                .flatMap(group -> settingsIn(
                        requireNonNull(group.getAnnotation(ConfigurationProperties.class))
                                .value(),
                        group))
                .toList();
        Binder binder = Binder.get(environment);
        known.stream()
                .filter(setting -> setting.type() == Duration.class || setting.type() == DataSize.class)
                .forEach(setting -> binder.bind(setting.name(), Bindable.of(String.class))
                        .ifBound(value -> checkUnit(setting, value.strip())));
        if (environment.getPropertySources().get(CommandLinePropertySource.COMMAND_LINE_PROPERTY_SOURCE_NAME)
                instanceof EnumerablePropertySource<?> given) {
            for (String name : given.getPropertyNames()) {
                ConfigurationPropertyName parsed = ConfigurationPropertyName.adapt(name, '.');
                if (name.startsWith("tideline.")
                        && known.stream()
                                .map(Setting::name)
                                .noneMatch(setting -> setting.equals(parsed)
                                        || (parsed.isLastElementIndexed() && setting.isParentOf(parsed)))) {
                    throw new SetupProblem("--" + name + " is not a setting; docs/settings.md lists them");
                }
            }
        }
    }

    private static void checkUnit(Setting setting, String value) {
        boolean duration = setting.type() == Duration.class;
        if (BARE_NUMBER.matcher(value).matches()) {
            throw new SetupProblem(setting.name() + " is " + value + ", which needs a unit: "
                    + (duration ? "ms, s, m, h or d" : "B, KB, MB, GB or TB"));
        }
        if (duration && value.matches("[0-9]+M")) {
            throw new SetupProblem(setting.name() + " is " + value
                    + ", which could be months or minutes: write days as d, or minutes as m");
        }
    }

    private static Stream<Setting> settingsIn(String prefix, Class<?> group) {
        return Arrays.stream(group.getRecordComponents()).flatMap(part -> {
            String name = prefix + "." + DataObjectPropertyName.toDashedForm(part.getName());
            return part.getType().isRecord()
                    ? settingsIn(name, part.getType())
                    : Stream.of(new Setting(ConfigurationPropertyName.of(name), part.getType()));
        });
    }
}
