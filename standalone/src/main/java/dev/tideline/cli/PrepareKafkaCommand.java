package dev.tideline.cli;

import dev.tideline.kafka.TopicSetup;
import dev.tideline.kafka.Topics;
import dev.tideline.standalone.EmbeddedBroker;
import dev.tideline.standalone.KafkaAccess;
import dev.tideline.standalone.Service;
import org.apache.kafka.clients.admin.Admin;
import org.springframework.context.ConfigurableApplicationContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "prepare-kafka",
        description =
                "Creates the topics and grants each service's Kafka user its ACLs. Takes Spring settings, with an administrator's login.",
        showDefaultValues = true)
final class PrepareKafkaCommand implements Runnable {
    @Mixin
    SpringSettings settings = new SpringSettings();

    @Option(names = "--ingest-user")
    String ingest = "ingest";

    @Option(names = "--projector-user")
    String projector = "projector";

    @Option(names = "--gateway-user")
    String gateway = "gateway";

    @Option(names = "--webhooks-user")
    String webhooks = "webhooks";

    @Option(names = "--reader-user", description = "For services that read the events topic directly.")
    String reader = EmbeddedBroker.READER;

    @Override
    public void run() {
        try (ConfigurableApplicationContext context =
                Service.TOOL.application().run(settings.checked().toArray(String[]::new))) {
            context.getBean(TopicSetup.class).ensure(Topics.ALL);
            Admin admin = context.getBean(Admin.class);
            KafkaAccess.ingest(ingest).grant(admin);
            KafkaAccess.projector(projector).grant(admin);
            KafkaAccess.gateway(gateway).grant(admin);
            KafkaAccess.webhooks(webhooks).grant(admin);
            KafkaAccess.reader(reader).grant(admin);
        }
        System.out.println("The topics and ACLs are in place.");
    }
}
