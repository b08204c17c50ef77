package dev.tideline.cli;

import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The {@code --key=value} arguments that a command hands on to Spring. */
@Command
final class SpringSettings {
    private static final Pattern SETTING = Pattern.compile("(?s)--[a-z]+\\.[^=]+=.*");

    private CommandSpec command = CommandSpec.create();

    /** {@code @Unmatched} does nothing in a mixin. */
    @Spec(Spec.Target.MIXEE)
    void collectFrom(CommandSpec command) {
        this.command = command;
        command.parser().unmatchedArgumentsAllowed(true);
    }

    List<String> checked() {
        List<String> arguments = command.commandLine().getUnmatchedArguments();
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
