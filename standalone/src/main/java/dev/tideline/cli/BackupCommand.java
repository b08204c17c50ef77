package dev.tideline.cli;

import dev.tideline.standalone.Backups;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = "Copies the data of a stopped `tideline up`, secrets included, to a new directory.")
final class BackupCommand implements Callable<Integer> {
    @Mixin
    DataOption data = new DataOption();

    @Parameters(paramLabel = "TARGET", description = "The directory to create.")
    Path target = Path.of("");

    @Override
    public Integer call() throws IOException {
        Backups.backUp(data.directory(), target);
        System.out.println("Backed up " + data.path + " to " + target);
        return 0;
    }
}
