package dev.tideline.transport.auth;

import com.nimbusds.jose.jwk.JWKSet;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/** An issuer's present keys. They are fetched again as they age, and no caller can make that happen often. */
final class IssuerKeys {
    private static final Logger LOG = LoggerFactory.getLogger(IssuerKeys.class);

    private static final Duration REFRESH_AFTER = Duration.ofSeconds(30);
    private static final Duration GOOD_FOR = Duration.ofMinutes(1);
    private static final Duration GOOD_IN_AN_OUTAGE_FOR = Duration.ofMinutes(10);
    private static final Duration RETRY_AFTER = Duration.ofSeconds(5);

    private final Mono<JWKSet> source;
    private final Clock clock;

    /** The same object for as long as the issuer gives the same keys. */
    private @Nullable JWKSet keys;

    private Mono<JWKSet> latestFetch = Mono.empty();
    private Instant fetchedAt = Instant.EPOCH;
    private Instant triedAt = Instant.EPOCH;
    private Instant missedAt = Instant.EPOCH;
    private boolean fetching;
    private boolean failing;

    IssuerKeys(Mono<JWKSet> source, Clock clock) {
        this.source = source;
        this.clock = clock;
    }

    synchronized Mono<JWKSet> current() {
        if (hasPassed(REFRESH_AFTER, fetchedAt) && hasPassed(RETRY_AFTER, triedAt)) {
            fetch();
        }
        if (keys == null || hasPassed(GOOD_IN_AN_OUTAGE_FOR, fetchedAt)) {
            return latestFetch;
        }
        return failing || !hasPassed(GOOD_FOR, fetchedAt) ? Mono.just(keys) : latestFetch.onErrorReturn(keys);
    }

    /** For a token that the current keys do not verify, as the issuer may just have added one. */
    synchronized Mono<JWKSet> afterMiss() {
        if (hasPassed(RETRY_AFTER, missedAt)) {
            missedAt = clock.instant();
            fetch();
        }
        return latestFetch;
    }

    private void fetch() {
        if (!fetching) {
            fetching = true;
            triedAt = clock.instant();
            latestFetch = Mono.fromFuture(
                    source.map(this::fetched).onErrorMap(this::failed).toFuture(), true);
        }
    }

    private synchronized JWKSet fetched(JWKSet found) {
        fetching = false;
        failing = false;
        fetchedAt = clock.instant();
        if (keys == null || !keys.getKeys().equals(found.getKeys())) {
            keys = found;
        }
        return keys;
    }

    private synchronized Refusal failed(Throwable error) {
        LOG.warn("The issuer's keys could not be fetched: {}", error.toString());
        fetching = false;
        failing = true;
        return Code.UNAVAILABLE.because("the token's issuer cannot be reached for its keys");
    }

    /** A time that lies far ahead, because the clock was set back, has passed too. */
    private boolean hasPassed(Duration age, Instant since) {
        return Duration.between(since, clock.instant()).abs().compareTo(age) >= 0;
    }
}
