package dev.tideline.cli;

import dev.tideline.client.ErrorCode;
import dev.tideline.client.Query;
import dev.tideline.client.RetryPolicy;
import dev.tideline.client.TidelineClient;
import dev.tideline.client.TidelineException;
import dev.tideline.domain.event.TokenRules;
import dev.tideline.v1.CreateTenantRequest;
import dev.tideline.v1.GetServerInfoRequest;
import java.net.ConnectException;
import java.net.URI;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which server a command calls, and as whom. */
final class ServerOptions {
    /** Idempotency keys belong to a subject, so every run must use the same one. */
    private static final String STAFF_SUBJECT = "cli";

    private static final Duration TOKEN_LIFE = Duration.ofHours(1);

    @Option(
            names = "--url",
            paramLabel = "URL",
            defaultValue = "${env:TIDELINE_URL:-http://127.0.0.1:8080}",
            description = "The server. Default: TIDELINE_URL, or http://127.0.0.1:8080.")
    private String url = "";

    @Option(
            names = "--token",
            paramLabel = "JWT",
            description = "Default: TIDELINE_TOKEN, or a staff token minted from the local secret.")
    private String token = System.getenv().getOrDefault("TIDELINE_TOKEN", "");

    @Option(names = "--tenant", paramLabel = "ID", description = "The tenant of a minted token. Default: demo.")
    private String tenant = "";

    @Option(names = "--as", paramLabel = "MEMBER", description = "Mint a token for this member instead of staff.")
    private String member = "";

    @Mixin
    private DataOption data = new DataOption();

    /** A client for one call. It gives up at once where nothing listens, which is nearly always a wrong address. */
    TidelineClient client() {
        if (!token.isEmpty() && !(tenant.isEmpty() && member.isEmpty())) {
            throw new CliException(
                    "--tenant and --as describe a token to mint, but --token or TIDELINE_TOKEN gives one");
        }
        Consumer<TidelineException> report = failure -> {
            if (failure.getCause() instanceof ConnectException) {
                throw new CliException(
                        "Nothing answers at " + url + ". Start the server with `tideline up`, or pass --url.");
            }
            reportRetry(failure);
        };
        return new TidelineClient(server(), () -> token(TOKEN_LIFE))
                .withRetries(RetryPolicy.DEFAULT.reportingTo(report));
    }

    /** A client that rides out restarts, once the server has answered. It creates a tenant that has never existed. */
    TidelineClient connect() {
        TidelineClient client = client();
        try {
            client.read(Query.GET_SERVER_INFO, GetServerInfoRequest.getDefaultInstance());
        } catch (TidelineException e) {
            boolean neverExisted = e.code() == ErrorCode.NOT_FOUND
                    && !e.reason().equals(TokenRules.tenantDeleted(tenant()).getMessage());
            if (!neverExisted || !token.isEmpty() || !member.isEmpty()) {
                throw e;
            }
            createTenant(client);
        }
        return client.withRetries(RetryPolicy.DEFAULT.reportingTo(ServerOptions::reportRetry));
    }

    static TidelineClient patient(TidelineClient client, Duration patience) {
        return client.withRetries(RetryPolicy.DEFAULT.givingUpAfter(patience).reportingTo(ServerOptions::reportRetry));
    }

    /** A client of the same server for another caller. */
    TidelineClient clientWith(Supplier<String> tokens) {
        return new TidelineClient(server(), tokens)
                .withRetries(RetryPolicy.DEFAULT.reportingTo(ServerOptions::reportRetry));
    }

    /** The server's URL, with no slash at its end. */
    String address() {
        return url.replaceFirst("/+$", "");
    }

    private void createTenant(TidelineClient client) {
        try {
            client.operate(CreateTenantRequest.newBuilder().setName(tenant()).build());
            System.err.println("Created the tenant " + tenant() + ".");
        } catch (TidelineException e) {
            if (e.code() != ErrorCode.ALREADY_EXISTS) {
                throw e;
            }
        }
    }

    private URI server() {
        if (!url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?")) {
            throw new CliException("--url must look like http://127.0.0.1:8080, not '" + url + "'");
        }
        return URI.create(url);
    }

    /** The token that was given, or a new one that lasts for {@code life}. */
    String token(Duration life) {
        return token.isEmpty()
                ? data.mintToken(tenant(), member.isEmpty() ? STAFF_SUBJECT : member, member.isEmpty(), life)
                : token;
    }

    private String tenant() {
        return tenant.isEmpty() ? "demo" : tenant;
    }

    private static void reportRetry(TidelineException failure) {
        System.err.println("Retrying: " + failure.reason());
    }
}
