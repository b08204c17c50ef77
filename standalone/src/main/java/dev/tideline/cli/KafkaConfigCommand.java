package dev.tideline.cli;

import dev.tideline.standalone.DataDirectory;
import dev.tideline.standalone.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "kafka-config",
        description =
                "Prints a login for the embedded Kafka that can read tideline.events and nothing else, for Java clients and `kcat -F`.")
final class KafkaConfigCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Mixin
    DataOption data = new DataOption();

    @Override
    public Integer call() throws IOException {
        DataDirectory directory = data.directory();
        if (!Files.exists(directory.kafkaAddress())) {
            throw new CliException("Tideline has never run in " + directory.root()
                    + ". Run `tideline up` first, or name its directory with --data.");
        }

        Stream.of(
                        "bootstrap.servers=" + Files.readString(directory.kafkaAddress()),
                        "security.protocol=SASL_PLAINTEXT",
                        "sasl.mechanism=PLAIN",
                        "sasl.jaas.config=" + EmbeddedBroker.login(EmbeddedBroker.READER, directory.readerPassword()),
                        "isolation.level=read_committed")
                .forEach(spec.commandLine().getOut()::println);
        return 0;
    }
}
