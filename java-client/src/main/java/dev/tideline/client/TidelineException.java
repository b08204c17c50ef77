package dev.tideline.client;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call that failed. A server that cannot be reached is {@code UNAVAILABLE}, and an interrupt is {@code CANCELED}. */
public final class TidelineException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorCode code;
    private final String reason;
    private final @Nullable Duration retryAfter;

    TidelineException(ErrorCode code, String reason) {
        this(code, reason, null, null);
    }

    TidelineException(ErrorCode code, String reason, @Nullable Duration retryAfter, @Nullable Throwable cause) {
        super(code.wireName() + ": " + reason, cause);
        this.code = code;
        this.reason = reason;
        this.retryAfter = retryAfter;
    }

    /** Also restores the thread's interrupt flag. */
    static TidelineException interrupted() {
        Thread.currentThread().interrupt();
        return new TidelineException(ErrorCode.CANCELED, "the thread was interrupted");
    }

    public ErrorCode code() {
        return code;
    }

    /** The server's message, without the code. */
    public String reason() {
        return reason;
    }

    public Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }

    /** Whether the same call may succeed later. An operation that failed this way may have been applied. */
    public boolean isTransient() {
        return code == ErrorCode.UNAVAILABLE || code == ErrorCode.DEADLINE_EXCEEDED || retryAfter != null;
    }
}
