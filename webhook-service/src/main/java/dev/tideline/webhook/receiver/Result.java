package dev.tideline.webhook.receiver;

import dev.tideline.domain.webhook.AddressRule;
import io.netty.handler.codec.DateFormatter;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * What came of a request.
 *
 * @param status 0 when there was no whole answer
 * @param error empty when the receiver took it. Tenants read it, so it never quotes the receiver or names an address.
 * @param retryAfter the least wait that the receiver asked for
 */
public record Result(int status, String error, Duration retryAfter) {
    public static final Result ABANDONED =
            new Result(0, "the URL was changed before there was an answer", Duration.ZERO);

    private static final Pattern SECONDS = Pattern.compile("[0-9]+");
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);

    public static Result answered(int status, @Nullable String retryAfter, long nowMs) {
        String error = switch (status / 100) {
            case 2 -> "";
            case 3 -> "the receiver answered " + status + ", and a redirect is never followed";
            default -> "the receiver answered " + status;
        };
        return new Result(status, error, retryAfter == null ? Duration.ZERO : waitOf(retryAfter.strip(), nowMs));
    }

    public static Result unanswered(Throwable failure) {
        return new Result(0, explain(failure), Duration.ZERO);
    }

    public boolean isTaken() {
        return error.isEmpty();
    }

    private static Duration waitOf(String retryAfter, long nowMs) {
        long longestMs = LONGEST_RETRY_AFTER.toMillis();
        if (SECONDS.matcher(retryAfter).matches()) {
            // It may have more digits than a long.
            return Duration.ofMillis(Math.min(longestMs, (long) (Double.parseDouble(retryAfter) * 1000)));
        }
        Date date = DateFormatter.parseHttpDate(retryAfter);
        return date == null
                ? Duration.ZERO
                : Duration.ofMillis(
                        Math.max(0, Math.min(longestMs, date.toInstant().toEpochMilli() - nowMs)));
    }

    private static String explain(Throwable failure) {
        List<Throwable> causes =
                Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
        Predicate<Class<? extends Throwable>> any = kind -> causes.stream().anyMatch(kind::isInstance);
        if (any.test(DialGuard.Forbidden.class)) {
            return "the URL is not https to a public address, and its address is not in " + AddressRule.SETTING;
        }
        if (any.test(UnknownHostException.class)) {
            return "the host name was not found";
        }
        if (any.test(CertificateException.class)) {
            return "the receiver's certificate is not trusted, has expired, or is for another host";
        }
        if (any.test(SSLException.class)) {
            return "TLS with the receiver failed";
        }
        if (any.test(ConnectException.class)) {
            return "the receiver took no connection";
        }
        return any.test(TimeoutException.class)
                ? "there was no whole answer in time"
                : "the connection ended without a whole HTTP answer";
    }
}
