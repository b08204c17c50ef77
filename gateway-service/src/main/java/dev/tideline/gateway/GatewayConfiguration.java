package dev.tideline.gateway;

import static java.util.Objects.requireNonNull;

import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.gateway.consistency.LogEnd;
import dev.tideline.gateway.console.ConsoleRoutes;
import dev.tideline.gateway.feed.Feed;
import dev.tideline.gateway.feed.FeedRoutes;
import dev.tideline.gateway.feed.WebhookFeed;
import dev.tideline.gateway.log.LocalLog;
import dev.tideline.gateway.log.Previews;
import dev.tideline.gateway.log.Tailer;
import dev.tideline.gateway.log.Trimmer;
import dev.tideline.gateway.mcp.McpRoutes;
import dev.tideline.gateway.reads.EmojiRoutes;
import dev.tideline.gateway.reads.Reads;
import dev.tideline.gateway.reads.ServerRoutes;
import dev.tideline.gateway.schema.SchemaRoutes;
import dev.tideline.gateway.signal.Signals;
import dev.tideline.gateway.sse.SseRoutes;
import dev.tideline.gateway.sse.Tickets;
import dev.tideline.gateway.store.EventStore;
import dev.tideline.gateway.stream.StreamRules;
import dev.tideline.gateway.stream.StreamSettings;
import dev.tideline.gateway.stream.Subscriptions;
import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.KafkaConfiguration;
import dev.tideline.kafka.LogSettings;
import dev.tideline.kafka.Relay;
import dev.tideline.kafka.TopicSetup;
import dev.tideline.kafka.Topics;
import dev.tideline.kafka.Windows;
import dev.tideline.transport.TransportConfiguration;
import dev.tideline.transport.auth.AuthSettings;
import dev.tideline.transport.auth.IssuerSettings;
import dev.tideline.transport.auth.Tokens;
import dev.tideline.transport.capacity.Capacity;
import dev.tideline.transport.capacity.Workers;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.query.Projection;
import dev.tideline.transport.rpc.Procedures;
import dev.tideline.transport.webhook.WebhookFeeds;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** The gateway's beans. It needs a {@link Projection}: a projector in the same JVM, or {@link RemoteProjectorsConfiguration}. */
@Configuration(proxyBeanMethods = false)
@Import({TransportConfiguration.class, KafkaConfiguration.class})
@EnableConfigurationProperties({GatewaySettings.class, StreamSettings.class})
public class GatewayConfiguration {
    @Bean
    EventStore eventStore(GatewaySettings settings) {
        return new EventStore(settings.data(), settings.cacheSize().toBytes());
    }

    @Bean
    LocalLog localLog(
            EventStore store, GatewaySettings settings, LogSettings log, TopicSetup topics, Capacity capacity) {
        Uuid topicId = requireNonNull(topics.ensure(List.of(Topics.EVENTS, Topics.PREVIEWS, Topics.SIGNALS))
                .get(Topics.EVENTS));
        return new LocalLog(store, topicId.toString(), settings.served(log), log, capacity);
    }

    @Bean
    Tailer tailer(LocalLog local, KafkaClients kafka, Admin admin, MeterRegistry meters) {
        return new Tailer(local, kafka.consumer(new ByteBufferDeserializer(), new Properties()), admin, meters);
    }

    @Bean
    Previews previews(LocalLog local, Relay relay) {
        return new Previews(local, relay);
    }

    @Bean
    Trimmer trimmer(
            LocalLog local,
            EventStore store,
            Admin admin,
            LogSettings log,
            Windows windows,
            Clock clock,
            MeterRegistry meters) {
        return new Trimmer(local, store, admin, log, windows, clock, meters);
    }

    @Bean
    LogEnd logEnd(Admin admin) {
        return new LogEnd(admin);
    }

    @Bean
    Consistency consistency(
            Projection projection,
            LocalLog local,
            LogEnd logEnd,
            Workers workers,
            Capacity capacity,
            Windows windows,
            Clock clock) {
        return new Consistency(projection, local, logEnd, workers, capacity.responses(), windows, clock);
    }

    @Bean
    Signals signals(Relay relay, LocalLog local, LogSettings log, Clock clock) {
        return new Signals(relay, local, log, clock);
    }

    @Bean
    Feed feed(Consistency consistency, Workers workers, Windows windows, Clock clock) {
        return new Feed(consistency, workers, windows, clock);
    }

    @Bean
    WebhookFeeds webhookFeeds(Feed feed, Consistency consistency, Workers workers) {
        return new WebhookFeed(feed, consistency, workers);
    }

    @Bean
    Subscriptions subscriptions(
            Consistency consistency,
            Signals signals,
            StreamSettings settings,
            Windows windows,
            Clock clock,
            MeterRegistry meters) {
        return new Subscriptions(consistency, signals, new StreamRules(settings, windows, clock, meters));
    }

    @Bean
    Reads reads(Consistency consistency, Signals signals, AuthSettings auth, Clock clock) {
        return new Reads(consistency, signals, auth, clock);
    }

    @Bean
    Routes serverRoutes(Procedures procedures, Reads reads, Subscriptions subscriptions) {
        return new ServerRoutes(procedures, reads, subscriptions);
    }

    @Bean
    Routes feedRoutes(Tokens tokens, Feed feed) {
        return new FeedRoutes(tokens, feed);
    }

    @Bean
    Routes consoleRoutes() {
        return new ConsoleRoutes();
    }

    @Bean
    Routes emojiRoutes(Tokens tokens, Consistency consistency) {
        return new EmojiRoutes(tokens, consistency);
    }

    @Bean
    Routes sseRoutes(
            Tokens tokens,
            AuthSettings auth,
            Environment environment,
            Clock clock,
            Consistency consistency,
            Feed feed,
            Subscriptions subscriptions) {
        // A gateway in a process of its own always has the internal secret, and a standalone one has no peers.
        String secret = Optional.ofNullable(auth.secret())
                .or(() -> Optional.ofNullable(environment.getProperty("tideline.internal.secret")))
                .orElseGet(() -> UUID.randomUUID().toString());
        return new SseRoutes(tokens, new Tickets(secret, clock), consistency, feed, subscriptions);
    }

    @Bean
    SchemaRoutes schemaRoutes() {
        return new SchemaRoutes();
    }

    @Bean
    Routes mcpRoutes(Tokens tokens, IssuerSettings issuer, SchemaRoutes schema, Feed feed, Reads reads) {
        return new McpRoutes(tokens, issuer, schema.api(), feed, reads);
    }
}
