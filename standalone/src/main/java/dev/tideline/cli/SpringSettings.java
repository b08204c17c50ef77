package dev.tideline.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Unmatched;

/** The {@code --key=value} arguments that a command hands on to Spring. */
final class SpringSettings {
    private static final Pattern SETTING = Pattern.compile("(?s)--[a-z]+\\.[^=]+=.*");

    @Unmatched
    List<String> arguments = new ArrayList<>();

    List<String> checked() {
        arguments.stream()
                .filter(argument -> !SETTING.matcher(argument).matches())
                .findFirst()
                .ifPresent(argument -> {
                    throw new CliException("Unknown argument " + argument.split("=", 2)[0]
                            + "; settings are written --tideline.KEY=VALUE");
                });
        return arguments;
    }
}
