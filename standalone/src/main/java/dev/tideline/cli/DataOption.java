package dev.tideline.cli;

import dev.tideline.standalone.DataDirectory;
import dev.tideline.transport.auth.SigningSecret;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Option;

/** {@code --data}, and the secret that lies there. */
final class DataOption {
    static final String SECRET_VARIABLE = "TIDELINE_AUTH_SECRET";
    private static final Path USUAL = Path.of("data");

    @Option(names = "--data", paramLabel = "DIR", description = "The data directory. Default: ./data")
    Path path = USUAL;

    /** A revocation covers its whole second, and one that came before this command lies before this. */
    private final Instant earliestIssue =
            Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);

    DataDirectory directory() {
        return new DataDirectory(path);
    }

    boolean isUsual() {
        return path.equals(USUAL);
    }

    String mintToken(String tenant, String subject, boolean staff, Duration ttl) {
        String secret = System.getenv(SECRET_VARIABLE);
        Path file = directory().secretFile();
        if (secret == null && !Files.exists(file)) {
            throw new CliException("No secret to sign a token with: " + SECRET_VARIABLE + " is not set and " + file
                    + " does not exist. Run `tideline up` first, or name its directory with --data.");
        }
        Instant now = Instant.now();
        return new SigningSecret(secret == null ? DataDirectory.secretIn(file) : secret)
                .mint(tenant, subject, staff, now.isBefore(earliestIssue) ? earliestIssue : now, now.plus(ttl));
    }

    /** For a token that leaves this process. Dated ahead, it would outlive a revocation in this second. */
    void awaitEarliestIssue() throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(
                Duration.between(Instant.now(), earliestIssue).toNanos());
    }
}
