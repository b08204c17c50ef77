package dev.tideline.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tideline.client.CursorStore;
import dev.tideline.client.FeedFilter;
import dev.tideline.client.FeedFollower;
import dev.tideline.client.MemberState;
import dev.tideline.client.Publisher;
import dev.tideline.client.Query;
import dev.tideline.client.RetryPolicy;
import dev.tideline.client.Subscription;
import dev.tideline.client.TidelineClient;
import dev.tideline.v1.AddMemberRequest;
import dev.tideline.v1.CreateChannelRequest;
import dev.tideline.v1.CreateTenantRequest;
import dev.tideline.v1.DeleteChannelRequest;
import dev.tideline.v1.DeleteMessageRequest;
import dev.tideline.v1.Event;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.ReadState;
import dev.tideline.v1.SendMessageRequest;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class JavaClientIT {
    private static final int KEPT_EVENTS = 20;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final RetryPolicy EAGER =
            new RetryPolicy(Duration.ofMillis(50), Duration.ofMillis(500), PATIENCE, failure -> {});

    @AutoClose
    private final TestServer server =
            new TestServer("--tideline.stream.keep-for=1ms", "--tideline.stream.keep-events=" + KEPT_EVENTS);

    private final TidelineClient shop = client(() -> TestServer.token("shop", "backend", true));
    private final TidelineClient staff = client(() -> TestServer.token("chat", "backend", true));
    private final TidelineClient author = client(() -> TestServer.token("chat", "author", false));
    private volatile CompletableFuture<Void> networkOfAbsent = CompletableFuture.completedFuture(null);

    /** One test, because each start of a server that can be killed takes seconds. */
    @Test
    void comesThroughAKillAndAResync() throws Exception {
        server.startProcess();
        shop.operate(CreateTenantRequest.newBuilder().setName("Shop").build());
        staff.operate(CreateTenantRequest.newBuilder().setName("Chat").build());
        for (String id : List.of("author", "present", "absent")) {
            staff.operate(AddMemberRequest.newBuilder().setId(id).build());
        }
        String general = createChannel("general");
        String doomed = createChannel("doomed");
        List<String> followed = new CopyOnWriteArrayList<>();
        Thread follower =
                new Thread(() -> new FeedFollower(shop, FeedFilter.ofTypes("order.*"), CursorStore.startingAfter(""))
                        .follow(
                                reason -> followed.add(reason.name()),
                                items -> followed.addAll(items.stream()
                                        .map(item -> item.change().getData().getObjectIds(0))
                                        .toList())));
        follower.start();
        List<String> orders = IntStream.range(0, 10_000).mapToObj(i -> "o-" + i).toList();

        try (Watcher present = new Watcher(client(() -> TestServer.token("chat", "present", false)));
                Watcher absent = new Watcher(client(() -> {
                    networkOfAbsent.join();
                    return TestServer.token("chat", "absent", false);
                }));
                Publisher publisher = new Publisher(shop)) {
            String first = send(general, "before <@present>");
            await().until(() -> present.texts.size() == 1 && absent.texts.size() == 1);

            networkOfAbsent = new CompletableFuture<>();
            List<CompletableFuture<Long>> seqs = orders.stream()
                    .map(id -> publisher.publish(NewEvent.newBuilder()
                            .setType("order.created")
                            .addObjectIds(id)
                            .build()))
                    .toList();
            seqs.get(1_000).join();
            server.kill();
            server.startProcess();

            send(general, "after");
            await().atMost(PATIENCE).until(() -> present.texts.size() == 2);
            author.operate(DeleteMessageRequest.newBuilder().setId(first).build());
            staff.operate(DeleteChannelRequest.newBuilder().setId(doomed).build());
            createChannel("new");
            IntStream.range(0, KEPT_EVENTS).forEach(i -> send(general, i + " <@absent>"));
            networkOfAbsent.complete(null);
            await().atMost(PATIENCE).until(() -> absent.snapshots.get() == 2);
            send(general, "last");

            assertThat(present.settledCounts(general)).containsExactly(KEPT_EVENTS + 2, 0);
            assertThat(present.snapshots).hasValue(1);
            assertThat(present.texts).hasSize(KEPT_EVENTS + 3).doesNotHaveDuplicates();
            assertThat(absent.settledCounts(general)).containsExactly(KEPT_EVENTS + 2, KEPT_EVENTS);
            assertThat(absent.texts).containsExactly("before <@present>", "last");

            publisher.flush();
            assertThat(seqs.get(orders.size() - 1).join() - seqs.get(0).join()).isEqualTo(orders.size() - 1L);
            await().atMost(PATIENCE).until(() -> followed.size() >= orders.size());
            assertThat(followed).isEqualTo(orders);
        } finally {
            follower.interrupt();
            networkOfAbsent.complete(null);
        }
    }

    private static final class Watcher implements Subscription.Listener, AutoCloseable {
        final List<String> texts = new CopyOnWriteArrayList<>();
        final AtomicInteger snapshots = new AtomicInteger();
        private final TidelineClient client;
        private final Subscription subscription;

        Watcher(TidelineClient client) {
            this.client = client;
            this.subscription = Subscription.open(client, Subscription.Options.DEFAULT, this);
        }

        /** The unread and mention counts, once the mirror has had the last message and equals a new snapshot. */
        List<Integer> settledCounts(String channelId) {
            await().atMost(PATIENCE).until(() -> texts.contains("last"));
            MemberState fresh = new MemberState(client.read(Query.GET_STATE, GetStateRequest.getDefaultInstance()));
            assertThat(subscription.state().contents()).isEqualTo(fresh.contents());
            ReadState read = subscription.state().readState(channelId).orElseThrow();
            return List.of(read.getUnreadCount(), read.getMentionCount());
        }

        @Override
        public void onEvent(Event event, MemberState state) {
            if (event.hasMessageCreated()) {
                texts.add(event.getMessageCreated().getText());
            }
        }

        @Override
        public void onSnapshot(MemberState state) {
            snapshots.incrementAndGet();
        }

        @Override
        public void close() {
            subscription.close();
        }
    }

    private TidelineClient client(Supplier<String> tokens) {
        return new TidelineClient(URI.create(server.url()), tokens).withRetries(EAGER);
    }

    private String createChannel(String name) {
        return staff.operate(CreateChannelRequest.newBuilder().setName(name).build())
                .getChannel()
                .getId();
    }

    private String send(String channelId, String text) {
        return author.operate(SendMessageRequest.newBuilder()
                        .setChannelId(channelId)
                        .setText(text)
                        .build())
                .getMessage()
                .getId();
    }
}
