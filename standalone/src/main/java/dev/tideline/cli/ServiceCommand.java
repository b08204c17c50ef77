package dev.tideline.cli;

import dev.tideline.standalone.FatalErrors;
import dev.tideline.standalone.Service;
import java.util.concurrent.Callable;
import org.springframework.context.ConfigurableApplicationContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs one service as its own process. */
abstract class ServiceCommand implements Callable<Integer> {
    private static final String AGAINST_KAFKA = " against any Kafka. Takes Spring settings as --KEY=VALUE.";

    @Mixin
    SpringSettings settings = new SpringSettings();

    private final Service service;

    ServiceCommand(Service service) {
        this.service = service;
    }

    @Override
    public Integer call() throws InterruptedException {
        ConfigurableApplicationContext context =
                service.application().run(settings.checked().toArray(String[]::new));
        FatalErrors.install();
        context.getBeanProvider(dev.tideline.projector.streams.Projector.class).ifAvailable(projector -> {
            throw projector.awaitDeath();
        });
        Thread.currentThread().join();
        return 0;
    }

    @Command(name = "ingest", description = "Runs ingest" + AGAINST_KAFKA)
    static final class Ingest extends ServiceCommand {
        Ingest() {
            super(Service.INGEST);
        }
    }

    @Command(name = "projector", description = "Runs a projector" + AGAINST_KAFKA)
    static final class Projector extends ServiceCommand {
        Projector() {
            super(Service.PROJECTOR);
        }
    }

    @Command(name = "gateway", description = "Runs a gateway" + AGAINST_KAFKA)
    static final class Gateway extends ServiceCommand {
        Gateway() {
            super(Service.GATEWAY);
        }
    }

    @Command(name = "webhooks", description = "Runs a webhook service" + AGAINST_KAFKA)
    static final class Webhooks extends ServiceCommand {
        Webhooks() {
            super(Service.WEBHOOKS);
        }
    }
}
