package dev.tideline.it;

import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.note;
import static dev.tideline.it.TestTenant.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.cli.Tideline;
import dev.tideline.client.Query;
import dev.tideline.client.TidelineClient;
import dev.tideline.transport.auth.SigningSecret;
import dev.tideline.v1.DeleteTenantRequest;
import dev.tideline.v1.Event;
import dev.tideline.v1.IssueTokenRequest;
import dev.tideline.v1.RemoveMemberRequest;
import dev.tideline.v1.RevokeTokensRequest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How callers get tokens, and how losing the right to read ends the reads that are under way. */
class CallersIT {
    private final TestTenant tenant = new TestTenant(TestServer.shared());
    private final TidelineClient ann = tenant.addMember("ann");

    @TempDir
    Path data;

    @Test
    void onlyStaffIssueTokensAndOnlyForMembers() {
        TidelineClient issued = tenant.client(issue(tenant.staff, "ann", 60));

        assertThat(state(issued).getMe().getId()).isEqualTo("ann");
        assertThatThrownBy(() -> issue(issued, "ann", 60)).hasMessageStartingWith("permission_denied");
        assertThatThrownBy(() -> issue(tenant.staff, "nobody", 60)).hasMessageStartingWith("not_found");
        assertThatThrownBy(() -> issue(tenant.staff, "ann", 86_401)).hasMessageContaining("ttl_seconds");
    }

    @Test
    void aTokenSignedWithAnotherSecretIsRefused() {
        Instant now = Instant.now();
        String token = new SigningSecret("another-" + TestServer.SECRET)
                .mint(tenant.id, "ann", false, now, now.plusSeconds(60));

        assertThat(tenant.get(token, "/v1/events").statusCode()).isEqualTo(401);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void removalEndsOpenReads(boolean ban) {
        assertEndsReads(
                tenant.token("ann"),
                "permission_denied",
                () -> tenant.staff.operate(RemoveMemberRequest.newBuilder()
                        .setId("ann")
                        .setBan(ban)
                        .build()));

        if (ban) {
            assertThatThrownBy(() -> tenant.addMember("ann")).hasMessageStartingWith("failed_precondition");
        } else {
            assertThat(state(tenant.addMember("ann")).hasMe()).isTrue();
        }
    }

    @Test
    void revokingTokensEndsOnlyThatMembersReads() {
        tenant.addMember("bob");
        try (RawStream bystander = tenant.follow(tenant.token("bob"))) {
            assertEndsReads(
                    tenant.token("ann"),
                    "unauthenticated",
                    () -> ann.operate(
                            RevokeTokensRequest.newBuilder().setMemberId("ann").build()));

            long seq = tenant.publish(event("order.paid").setMemberId("bob"));
            assertThat(bystander.first(Event::hasChange).getSeq()).isEqualTo(seq);
        }
    }

    @Test
    void aTokenThatIsMadeStraightAfterARevocationWorksUntilTheNext() throws IOException {
        Files.writeString(data.resolve("secret"), TestServer.SECRET);
        TidelineClient earlier = ann;
        for (boolean byCommand : List.of(false, true, false)) {
            tenant.staff.operate(
                    RevokeTokensRequest.newBuilder().setMemberId("ann").build());
            TidelineClient revoked = earlier;
            assertThatThrownBy(() -> state(revoked)).hasMessageStartingWith("unauthenticated");

            earlier = tenant.client(byCommand ? printedToken() : issue(tenant.staff, "ann", 60));
            assertThat(state(earlier).hasMe()).isTrue();
        }
    }

    @Test
    void deletingTheTenantEndsOpenReads() {
        assertEndsReads(
                tenant.token("ann"),
                "not_found",
                () -> tenant.staff.operate(
                        DeleteTenantRequest.newBuilder().setTenant(tenant.id).build()));
    }

    @Test
    void expiryEndsOpenReads() {
        assertEndsReads(issue(tenant.staff, "ann", 3), "unauthenticated", () -> {});
    }

    private void assertEndsReads(String token, String code, Runnable cause) {
        try (RawStream stream = tenant.follow(token)) {
            CompletableFuture<HttpResponse<String>> poll = tenant.longPoll(token);
            cause.run();

            stream.assertEndsWith(code);
            assertThat(poll)
                    .succeedsWithin(Duration.ofSeconds(10))
                    .satisfies(answer -> assertThat(answer.body()).contains(code));
        }
        assertThatThrownBy(() -> state(tenant.client(token))).hasMessageStartingWith(code);
        assertThatThrownBy(() -> tenant.client(token)
                        .operate(note("n", "late").setMemberId("ann").build()))
                .hasMessageStartingWith(code);
    }

    /** In this JVM, where it comes sooner after the revocation than any process could. */
    private String printedToken() {
        StringWriter printed = new StringWriter();
        Tideline.commandLine()
                .setOut(new PrintWriter(printed, true))
                .execute("token", "--data", data.toString(), "--tenant", tenant.id, "--sub", "ann");
        return printed.toString().strip();
    }

    private static String issue(TidelineClient caller, String member, int seconds) {
        return caller.read(
                        Query.ISSUE_TOKEN,
                        IssueTokenRequest.newBuilder()
                                .setMemberId(member)
                                .setTtlSeconds(seconds)
                                .build())
                .getToken();
    }
}
