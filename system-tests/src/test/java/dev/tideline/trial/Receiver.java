package dev.tideline.trial;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tideline.client.Query;
import dev.tideline.domain.event.EventId;
import dev.tideline.trial.History.Item;
import dev.tideline.trial.History.Reading;
import dev.tideline.trial.History.Way;
import dev.tideline.v1.CreateWebhookRequest;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.ListWebhooksRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One member's webhook and its receiver, which fails at random and notes every item that it is sent. */
final class Receiver implements AutoCloseable {
    private final Tenant tenant;
    private final String member;
    private final Random random;
    private final HttpServer server;
    private final String webhookId;
    private final long startedAt = System.nanoTime();
    private final List<Item> sent = new ArrayList<>();
    private final List<Item> taken = new ArrayList<>();
    private final Set<Long> takenSeqs = new HashSet<>();

    /** An instance reads the feed only after its last request has come. */
    private final Map<InetAddress, Long> lastArrivals = new HashMap<>();

    private volatile long lastArrival = startedAt;
    private int repeats;

    Receiver(Tenant tenant, String member, String host, Random random) {
        this.tenant = tenant;
        this.member = member;
        this.random = random;
        try {
            server = HttpServer.create(new InetSocketAddress(host, 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::answer);
        server.start();
        String epoch = tenant.read(member, client -> client.read(Query.GET_STATE, GetStateRequest.getDefaultInstance()))
                .getEpoch();
        CreateWebhookRequest request = CreateWebhookRequest.newBuilder()
                .setUrl("http://" + host + ":" + server.getAddress().getPort())
                .setMemberId(member)
                .setMaxBatch(200)
                .setAfter(new EventId(epoch, 0).toString())
                .build();
        webhookId = tenant.write(History.AUDITOR, client -> client.operate(request, "webhook of " + member))
                .getWebhook()
                .getId();
    }

    long lastArrival() {
        return lastArrival;
    }

    boolean isBehind(long seq) {
        return tenant
                .read(
                        History.AUDITOR,
                        client -> client.read(Query.LIST_WEBHOOKS, ListWebhooksRequest.getDefaultInstance()))
                .getWebhooksList()
                .stream()
                .anyMatch(webhook -> webhook.getId().equals(webhookId)
                        && EventId.parse("cursor", webhook.getCursor()).seq() < seq);
    }

    synchronized int repeats() {
        return repeats;
    }

    synchronized void finish() {
        tenant.history.readings().add(new Reading(member, Way.WEBHOOK, List.copyOf(taken), 0, false));
        tenant.history.sightings().add(new Reading(member, Way.WEBHOOK, List.copyOf(sent), 0, false));
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private synchronized void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode delivery =
                    JsonMapper.shared().readTree(exchange.getRequestBody().readAllBytes());
            lastArrival = System.nanoTime();
            long askedAt = Objects.requireNonNullElse(
                    lastArrivals.put(exchange.getRemoteAddress().getAddress(), lastArrival), startedAt);
            if (delivery.get("cursor_expired").asBoolean()) {
                tenant.history.refusals().add("the webhook of " + member + " was told that its cursor had expired");
            }
            int luck = random.nextInt(100);
            boolean refuses = luck < 5;
            for (JsonNode change : delivery.get("items")) {
                String type = change.get("type").asString();
                Item item = new Item(
                        EventId.parse("id", change.get("id").asString()).seq(),
                        Follower.NAMED_TYPES.contains(type)
                                ? change.at("/data/object_ids/0").asString()
                                : "",
                        type,
                        askedAt,
                        lastArrival);
                sent.add(item);
                if (!refuses) {
                    take(
                            item,
                            member.equals(History.GUEST)
                                    && !change.get("workspace_id").isNull());
                }
            }
            if (luck >= 8) {
                FaultLog.last(Duration.ofMillis(luck == 8 ? 500 : 0));
                exchange.sendResponseHeaders(204, -1);
            } else if (refuses) {
                exchange.sendResponseHeaders(500, -1);
            }
            // Otherwise the items are taken, and the connection ends with no answer.
        }
    }

    /** A repeat may bring an earlier event of a scope that has been granted since, which says nothing of order. */
    private void take(Item item, boolean comesAndGoes) {
        if (!takenSeqs.add(item.seq())) {
            repeats++;
        } else if (!comesAndGoes) {
            taken.add(item);
        }
    }
}
