package dev.tideline.standalone;

import dev.tideline.kafka.EpochRenewal;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.LogSettings;
import dev.tideline.projector.streams.ProjectorStreams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.apache.kafka.clients.admin.Admin;
import org.springframework.context.SmartLifecycle;

/** Renews the epochs after a restore. It runs between the projector's start and the web server's, so no client sees an old one. */
record RestoredEpochs(DataDirectory data, KafkaClients kafka, Admin admin, LogSettings log) implements SmartLifecycle {
    @Override
    public void start() {
        if (Files.exists(data.renewalDue())) {
            EpochRenewal.run(kafka, admin, log);
            try {
                Files.delete(data.renewalDue());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public void stop() {}

    @Override
    public boolean isRunning() {
        return false;
    }

    @Override
    public int getPhase() {
        return ProjectorStreams.PHASE + 1;
    }
}
