package dev.tideline.bench.workloads;

import static dev.tideline.bench.workloads.CallCase.small;

import com.google.protobuf.Message;
import com.sun.net.httpserver.HttpServer;
import dev.tideline.bench.systems.Call;
import dev.tideline.bench.wire.Loop;
import dev.tideline.v1.CreateWebhookRequest;
import dev.tideline.v1.DeleteWebhookRequest;
import dev.tideline.v1.ListWebhookAttemptsRequest;
import dev.tideline.v1.ListWebhookAttemptsResponse;
import dev.tideline.v1.ListWebhooksRequest;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.RotateWebhookSecretRequest;
import dev.tideline.v1.SeekWebhookRequest;
import dev.tideline.v1.TestWebhookRequest;
import dev.tideline.v1.UpdateWebhookRequest;
import dev.tideline.v1.Webhook;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/** The calls about webhooks. No event matches theirs, so only tests are delivered, to a receiver in this process. */
final class WebhookCases {
    /** With the unmeasured calls, this stays within a tenant's 100 webhooks. */
    private static final int ONCE_EACH = 50;

    private static final Supplier<String> RECEIVER = SingletonSupplier.of(WebhookCases::startReceiver);

    private WebhookCases() {}

    static List<CallCase> all() {
        return List.of(
                small("CreateWebhook", stage -> stage.asStaff(i -> creation())).times(ONCE_EACH),
                onOne(
                        "UpdateWebhook",
                        webhook -> UpdateWebhookRequest.newBuilder()
                                .setId(webhook.getId())
                                .setMaxBatch(7)),
                onOne(
                        "SeekWebhook",
                        webhook -> SeekWebhookRequest.newBuilder()
                                .setId(webhook.getId())
                                .setAfter(webhook.getCursor())),
                onOne(
                        "RotateWebhookSecret",
                        webhook -> RotateWebhookSecretRequest.newBuilder().setId(webhook.getId())),
                onOne("TestWebhook", webhook -> TestWebhookRequest.newBuilder().setId(webhook.getId())),
                small("DeleteWebhook", stage -> {
                            List<Webhook> made = create(stage, stage.calls);
                            return stage.asStaff(i -> DeleteWebhookRequest.newBuilder()
                                    .setId(made.get(i).getId()));
                        })
                        .times(ONCE_EACH),
                small("ListWebhooks, 100", stage -> {
                            var unused = create(stage, 100);
                            return stage.asStaff(i -> ListWebhooksRequest.newBuilder());
                        })
                        .repeated(),
                small("ListWebhookAttempts, 100", stage -> {
                            String id = create(stage, 1).get(0).getId();
                            stage.prepare(
                                    100, i -> TestWebhookRequest.newBuilder().setId(id));
                            Call list = stage.tenant
                                    .staff()
                                    .call(ListWebhookAttemptsRequest.newBuilder()
                                            .setId(id));
                            try (Loop loop = new Loop()) {
                                loop.await(
                                        "100 attempts",
                                        () -> stage.tideline
                                                        .read(list, ListWebhookAttemptsResponse.parser())
                                                        .getAttemptsCount()
                                                == 100);
                            }
                            return stage.each(i -> list);
                        })
                        .repeated());
    }

    private static CallCase onOne(String name, Function<Webhook, Message.Builder> request) {
        return small(name, stage -> {
            Webhook webhook = create(stage, 1).get(0);
            return stage.asStaff(i -> request.apply(webhook));
        });
    }

    private static List<Webhook> create(Stage stage, int count) {
        return stage.prepare(count, i -> creation()).stream()
                .map(OperationResponse::getWebhook)
                .toList();
    }

    private static CreateWebhookRequest.Builder creation() {
        return CreateWebhookRequest.newBuilder().setUrl(RECEIVER.get()).addTypes("never.*");
    }

    private static String startReceiver() {
        try {
            HttpServer receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            receiver.createContext("/", exchange -> {
                try (exchange) {
                    exchange.sendResponseHeaders(204, -1);
                }
            });
            receiver.start();
            return "http://127.0.0.1:" + receiver.getAddress().getPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
