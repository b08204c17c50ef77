package dev.tideline.it;

import static dev.tideline.it.TestTenant.after;
import static dev.tideline.it.TestTenant.feed;
import static dev.tideline.it.TestTenant.history;
import static dev.tideline.it.TestTenant.say;
import static dev.tideline.it.TestTenant.seqs;
import static dev.tideline.it.TestTenant.state;
import static dev.tideline.it.TestTenant.unsay;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.cli.Tideline;
import dev.tideline.client.FeedFilter;
import dev.tideline.client.TidelineClient;
import dev.tideline.v1.Change;
import dev.tideline.v1.Event;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.Message;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** After a restore or a renewal history stays, and nobody takes a reused seq for the old one. */
class BackupIT {
    @TempDir
    Path scratch;

    private final TestServer server = new TestServer();
    private final String data = server.data().root().toString();
    private final StringWriter errors = new StringWriter();

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void restoreAndRenewalKeepHistoryUnderANewEpoch() throws Exception {
        TestTenant tenant = new TestTenant(server.start());
        TidelineClient ann = tenant.addMember("ann");
        String general = tenant.addChannel("general");
        Message saved = say(ann, general, "before the backup");
        String savedCursor = tenant.headCursor();
        String firstEpoch = state(ann).getEpoch();
        String backup = scratch.resolve("backup").toString();

        assertThat(run("backup", "--data", data, backup)).isEqualTo(1);
        assertThat(errors.toString()).hasLineCount(1).contains("is in use by a running Tideline");
        assertThat(scratch).isEmptyDirectory();

        server.stop();
        assertThat(run("backup", "--data", data, backup)).isZero();
        server.start();
        assertThat(tenant.hasExpired(savedCursor))
                .as("a backup changes nothing")
                .isFalse();
        Message lost = say(ann, general, "after the backup");
        String lostCursor = tenant.headCursor();
        server.stop();

        assertThat(run("restore", "--data", data, backup)).isEqualTo(1);
        assertThat(errors.toString()).contains("already exists");
        FileSystemUtils.deleteRecursively(server.data().root());
        assertThat(run("restore", "--data", data, backup)).isZero();
        server.start();

        assertThat(history(ann, general)).containsExactly(saved);
        Message later = say(ann, general, "after the restore");
        assertThat(later.getSeq()).isGreaterThanOrEqualTo(lost.getSeq());
        assertThat(tenant.hasExpired(lostCursor)).isTrue();
        assertRenewed(tenant, firstEpoch, savedCursor, saved, later);

        String secondEpoch = state(ann).getEpoch();
        String secondCursor = tenant.headCursor();
        try (RawStream open = tenant.follow(tenant.token("ann"))) {
            renewEpochs();
            open.assertEndsWith("unavailable");
        }
        assertRenewed(tenant, secondEpoch, secondCursor, saved, later);

        unsay(ann, saved.getId());
        assertThat(tenant.replay("ann", after(0)).toString()).doesNotContain(saved.getText());
        DataProbe probe = new DataProbe(server);
        org.awaitility.Awaitility.await()
                .atMost(Duration.ofSeconds(20))
                .untilAsserted(() -> assertThat(probe.events(tenant))
                        .as("a redaction under the event's first key")
                        .anyMatch(event -> event.getEpoch().equals(firstEpoch)
                                && event.getMessage()
                                        .getMessage()
                                        .equals(saved.toBuilder().clearText().build())));
    }

    @Test
    void onlyDataIsBackedUpAndOnlyABackupRestored() {
        assertThat(run("backup", "--data", data, scratch.resolve("backup").toString()))
                .isEqualTo(1);
        assertThat(run("restore", "--data", data, scratch.toString())).isEqualTo(1);
        assertThat(errors.toString()).hasLineCount(2).contains("holds no Tideline data", "is not a Tideline backup");
        assertThat(server.data().root()).doesNotExist();
    }

    private static void assertRenewed(TestTenant tenant, String oldEpoch, String oldCursor, Message... history) {
        GetStateResponse now = state(tenant.staff);
        assertThat(now.getEpoch()).isNotEqualTo(oldEpoch);
        assertThat(tenant.hasExpired(oldCursor)).isTrue();
        assertThat(tenant.replay("ann", after(history[0].getSeq()).setEpoch(oldEpoch)))
                .extracting(Event::getResync)
                .containsExactly(true);
        assertThat(tenant.replay("ann", after(0).setEpoch(now.getEpoch())))
                .extracting(Event::getMessageCreated)
                .contains(history);
        List<Change> feed = feed(tenant.client(tenant.token("ann")), "", FeedFilter.ALL);
        assertThat(feed).extracting(TestTenant::seqOf).isEqualTo(seqs(2, now.getSeq()));
        assertThat(tenant.hasExpired(feed.get(0).getId()))
                .as("an old event's new id")
                .isFalse();
    }

    private void renewEpochs() {

        assertThat(run(Stream.concat(Stream.of("renew-epochs"), new DataProbe(server).kafkaSettings())
                        .toArray(String[]::new)))
                .as(errors::toString)
                .isZero();
    }

    private int run(String... arguments) {
        return Tideline.commandLine().setErr(new PrintWriter(errors, true)).execute(arguments);
    }
}
