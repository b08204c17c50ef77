package dev.tideline.it;

import static dev.tideline.it.TestTenant.after;
import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.feed;
import static dev.tideline.it.TestTenant.history;
import static dev.tideline.it.TestTenant.json;
import static dev.tideline.it.TestTenant.note;
import static dev.tideline.it.TestTenant.records;
import static dev.tideline.it.TestTenant.say;
import static dev.tideline.it.TestTenant.seqs;
import static dev.tideline.it.TestTenant.state;
import static dev.tideline.it.TestTenant.unsay;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tideline.client.FeedFilter;
import dev.tideline.client.TidelineClient;
import dev.tideline.kafka.Topics;
import dev.tideline.v1.DeleteChannelRequest;
import dev.tideline.v1.Event;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.Message;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.Record;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** State outlives the log, the newest events outlive the topic, disk comes back, and whoever lost events is told. */
class RetentionIT {
    private static final int KEEP_EVENTS = 40;
    private static final long MEGABYTE = 1024 * 1024;
    private static final ConditionFactory SOON =
            await().atMost(Duration.ofSeconds(40)).pollInterval(Duration.ofMillis(250));

    private final Random random = new Random(1);
    private TestServer server;
    private DataProbe probe;
    private TestTenant tenant;
    private TidelineClient ann;
    private String general;
    private Message oldest;
    private String oldCursor;

    private record Served(GetStateResponse snapshot, List<Message> history, List<Record> records, List<Event> newest) {}

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void byTime() {
        start("--tideline.feed.keep-for=4s", "--tideline.stream.keep-for=4s");
        Message expiring = say(ann, general, "[deleted after its event has expired]");
        String bulk = tenant.addChannel("bulk");
        for (int count = 0; count < 80; count++) {
            say(ann, bulk, noise(38_000));
        }
        fillTheNewest();
        assertThat(probe.topicBytes(Topics.EVENTS)).isGreaterThan(2 * MEGABYTE);
        SOON.until(() -> probe.storeBytes("projector") > 2 * MEGABYTE && probe.storeBytes("gateway") > 2 * MEGABYTE);
        assertThat(probe.find(List.of(expiring.getText()))).isNotEmpty();
        SOON.until(() -> probe.events(tenant).isEmpty());

        unsay(ann, expiring.getId());
        tenant.staff.operate(DeleteChannelRequest.newBuilder().setId(bulk).build());
        SOON.untilAsserted(() -> {
            assertThat(probe.topicBytes(Topics.EVENTS)).as("events").isLessThan(MEGABYTE / 4);
            assertThat(probe.topicBytes(Topics.CHANGELOG)).as("changelog").isLessThan(MEGABYTE / 4);
            assertThat(probe.topicBytes(Topics.OPERATIONS)).as("operations").isLessThan(MEGABYTE / 4);
            assertThat(probe.storeBytes("projector")).as("projector").isLessThan(MEGABYTE / 4);
            assertThat(probe.storeBytes("gateway")).as("gateway").isLessThan(MEGABYTE / 4);
            assertThat(probe.find(List.of(expiring.getText()))).isEmpty();
            assertThat(probe.events(tenant)).isEmpty();
        });
        assertThat(feed(tenant.staff, "", FeedFilter.ALL)).isEmpty();

        emptyDisksServeTheSame();
    }

    @Test
    void bySize() {
        start("--tideline.log.max-bytes=1MB");
        TestTenant quiet = new TestTenant(server);
        say(quiet.addMember("ann"), quiet.addChannel("general"), "all that it ever said");
        List<Event> quietHistory = quiet.replay("ann", after(0));
        for (int count = 0; count < 3; count++) {
            tenant.publish(Stream.generate(() -> event("page.viewed").addObjectIds(noise(120)))
                    .limit(1000)
                    .toArray(NewEvent.Builder[]::new));
        }
        long gatewayBefore = SOON.until(() -> probe.storeBytes("gateway"), bytes -> bytes > 360_000);
        for (int count = 0; count < 8; count++) {
            tenant.publish(15, event("file.stored").setPayload(json(noise(250_000))));
        }
        fillTheNewest();

        SOON.untilAsserted(() -> {
            assertThat(probe.topicBytes(Topics.EVENTS))
                    .as("the limit and one segment")
                    .isLessThan(13 * MEGABYTE);
            assertThat(probe.storeBytes("gateway")).isLessThan(gatewayBefore / 4);
        });
        assertThat(probe.events(quiet)).isEmpty();

        emptyDisksServeTheSame();
        assertThat(quiet.replay("ann", after(0))).isEqualTo(quietHistory).hasSize(3);
        List<Long> kept =
                feed(ann, "", FeedFilter.ALL).stream().map(TestTenant::seqOf).toList();
        assertThat(kept)
                .hasSizeGreaterThan(KEEP_EVENTS)
                .isEqualTo(seqs(kept.get(0), state(ann).getSeq()));
    }

    private void start(String... limits) {
        server = new TestServer(Stream.concat(
                        Stream.of(limits),
                        Stream.of(
                                "--tideline.stream.keep-events=" + KEEP_EVENTS,
                                "--tideline.log.segment-bytes=12MB",
                                "--tideline.log.erase-within=8s"))
                .toArray(String[]::new));
        server.start();
        probe = new DataProbe(server);
        tenant = new TestTenant(server);
        ann = tenant.addMember("ann");
        general = tenant.addChannel("general");
        oldCursor = tenant.headCursor();
        oldest = say(tenant.addMember("bob"), general, "unread, and for <@ann>");
        ann.operate(note("own", "as old as the tenant").setMemberId("ann").build());
    }

    /** More than the gateway keeps in a block beyond the newest. */
    private void fillTheNewest() {
        tenant.publish(120, event("note.read").setMemberId("ann"));
        say(ann, general, "the latest");
    }

    private void emptyDisksServeTheSame() {
        Served before = served();
        String headCursor = tenant.headCursor();

        probe.restartWithEmptyDisks();

        assertThat(served()).isEqualTo(before);
        assertThat(before.history()).contains(oldest);
        long next = tenant.publish(event("note.read").setMemberId("ann"));
        assertThat(next).isEqualTo(before.snapshot().getSeq() + 1);
        assertThat(feed(tenant.staff, headCursor, FeedFilter.ALL))
                .extracting(TestTenant::seqOf)
                .containsExactly(next);
    }

    private Served served() {
        GetStateResponse snapshot = state(ann).toBuilder().clearPresences().build();
        long head = snapshot.getSeq();
        List<Event> newest = tenant.replay("ann", after(head - KEEP_EVENTS).addChanges("*"));
        assertThat(newest).extracting(Event::getSeq).isEqualTo(seqs(head - KEEP_EVENTS + 1, head));
        assertThat(tenant.hasExpired(oldCursor)).isTrue();
        assertThat(tenant.replay("ann", after(oldest.getSeq())))
                .extracting(Event::getResync)
                .containsExactly(true);
        return new Served(snapshot, history(ann, general), records(ann), newest);
    }

    /** Text that does not compress. */
    private String noise(int length) {
        byte[] bytes = new byte[length * 3 / 4];
        random.nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
