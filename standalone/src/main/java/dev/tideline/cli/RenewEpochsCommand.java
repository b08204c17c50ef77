package dev.tideline.cli;

import dev.tideline.kafka.EpochRenewal;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.TopicSetup;
import dev.tideline.kafka.Topics;
import dev.tideline.standalone.Service;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.springframework.context.ConfigurableApplicationContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "renew-epochs",
        description =
                "Gives every tenant a new epoch, after Kafka has been restored. Needs a running projector, and takes ingest's settings.")
final class RenewEpochsCommand implements Runnable {
    @Mixin
    SpringSettings settings = new SpringSettings();

    @Override
    public void run() {
        try (ConfigurableApplicationContext context =
                Service.TOOL.application().run(settings.checked().toArray(String[]::new))) {
            context.getBean(TopicSetup.class).ensure(List.of(Topics.OPERATIONS));
            EpochRenewal.run(
                    context.getBean(KafkaClients.class),
                    context.getBean(Admin.class),
                    context.getBean(LogSettings.class));
        }
        System.out.println("Every tenant has a new epoch.");
    }
}
