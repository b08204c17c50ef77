package dev.tideline.standalone.internals;

import dev.tideline.domain.failure.SetupProblem;
import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import kafka.server.ControllerServer;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.errors.NotControllerException;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.controller.ControllerRequestContext;
import scala.Option;

/**
 * Clears the broker's last registration before the broker starts. After kill -9 it would otherwise wake as the leader of
 * everything, begin to finish a commit, and be fenced; Kafka then takes the leaderless partitions for deleted and skips
 * their commit markers, which leaves the transaction open for good.
 */
final class StaleRegistration {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration POLL = Duration.ofMillis(10);

    private StaleRegistration() {}

    static void clear(KafkaRaftServer server, int nodeId) {
        ControllerServer controller = controllerOf(server);
        controller.startup();
        var request =
                new ControllerRequestContext(new RequestHeaderData(), KafkaPrincipal.ANONYMOUS, OptionalLong.empty());
        await("become the controller", PATIENCE, () -> unregister(controller, request, nodeId));
        // The broker starts from the same image of the metadata as this cache.
        await(
                "forget its last run",
                PATIENCE,
                () -> !controller.metadataCache().currentImage().isEmpty()
                        && !controller.metadataCache().hasAliveBroker(nodeId));
    }

    static void await(String goal, Duration patience, BooleanSupplier reached) {
        for (long deadline = System.nanoTime() + patience.toNanos();
                !reached.getAsBoolean();
                LockSupport.parkNanos(POLL.toNanos())) {
            if (System.nanoTime() - deadline >= 0) {
                throw new SetupProblem("The embedded Kafka did not " + goal + " within " + patience.toSeconds()
                        + " s; the log may say why");
            }
        }
    }

    /** False while the node is not yet the active controller. */
    private static boolean unregister(ControllerServer controller, ControllerRequestContext request, int nodeId) {
        try {
            controller.controller().unregisterBroker(request, nodeId).join();
            return true;
        } catch (CompletionException e) {
            if (e.getCause() instanceof NotControllerException) {
                return false;
            }
            if (e.getCause() instanceof BrokerIdNotRegisteredException) {
                return true;
            }
            throw e;
        }
    }

    static ControllerServer controllerOf(KafkaRaftServer server) {
        try {
            Option<?> controller =
                    (Option<?>) MethodHandles.privateLookupIn(KafkaRaftServer.class, MethodHandles.lookup())
                            .findVarHandle(KafkaRaftServer.class, "controller", Option.class)
                            .get(server);
            return (ControllerServer) controller.get();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This Kafka keeps its controller elsewhere", e);
        }
    }
}
