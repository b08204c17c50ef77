package dev.tideline.standalone.internals;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.domain.failure.SetupProblem;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A broker and its controller in this JVM. */
public final class KafkaNode implements AutoCloseable {

    private static final int NODE_ID = 1;
    public static final String CONTROLLER = "CONTROLLER";

    private final KafkaRaftServer server;

    /** Returns once it serves. A new directory is formatted first. */
    public KafkaNode(Path directory, Properties settings) {
        format(directory);
        server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        StaleRegistration.clear(server, NODE_ID);
        server.startup();
    }

    /** Has any broker of this JVM run this where it would end the process. */
    public static void insteadOfExiting(Runnable action) {
        Exit.setHaltProcedure((status, message) -> action.run());
        Exit.setExitProcedure((status, message) -> action.run());
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }

    private static void format(Path directory) {
        if (Files.exists(directory.resolve("meta.properties"))) {
            return;
        }
        String path = directory.toAbsolutePath().toString();
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(NODE_ID)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setControllerListenerName(CONTROLLER)
                    .setReleaseVersion(MetadataVersion.latestProduction())
                    .addDirectory(path)
                    .setMetadataLogDirectory(path)
                    .run();
        } catch (Exception e) {
            throw new SetupProblem("Cannot prepare " + directory + " for Kafka: " + e);
        }
    }
}
