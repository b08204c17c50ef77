package dev.tideline.cli;

import dev.tideline.standalone.Backups;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Makes a new data directory from a backup.")
final class RestoreCommand implements Callable<Integer> {
    @Mixin
    DataOption data = new DataOption();

    @Parameters(paramLabel = "BACKUP", description = "A directory that `tideline backup` made.")
    Path backup = Path.of("");

    @Override
    public Integer call() throws IOException {
        Backups.restore(backup, data.directory());
        System.out.println("Restored " + backup + " to " + data.path
                + ". Its next start gives every tenant a new epoch, so that clients resync.");
        return 0;
    }
}
