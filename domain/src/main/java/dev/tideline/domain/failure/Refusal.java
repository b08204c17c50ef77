package dev.tideline.domain.failure;

import static java.util.Objects.requireNonNull;

import dev.tideline.internal.Failure;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** An error meant for the caller. Its message may quote the caller's input, so it is never logged. */
public class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int QUOTED_CHARS = 80;

    private final Code code;
    private final int retryAfterSeconds;

    protected Refusal(Code code, String message, int retryAfterSeconds) {
        super(message, null, false, false);
        this.code = code;
        this.retryAfterSeconds = retryAfterSeconds;
    }

    public static Refusal of(Failure failure) {
        return Code.of(failure.getCode()).because(failure.getMessage());
    }

    public static Refusal invalid(String message) {
        return Code.INVALID_ARGUMENT.because(message);
    }

    /** The request was not taken up, and the same one can be sent later. */
    public static Refusal overloaded(String message, int retryAfterSeconds) {
        return new Refusal(Code.RESOURCE_EXHAUSTED, message, retryAfterSeconds);
    }

    /** A caller's value for an error message, cut short so that the error stays readable. */
    public static String quote(String value) {
        boolean cut = value.codePointCount(0, value.length()) > QUOTED_CHARS;
        return "'" + (cut ? value.substring(0, value.offsetByCodePoints(0, QUOTED_CHARS)) + "..." : value) + "'";
    }

    public Code code() {
        return code;
    }

    /** 0 when waiting would not help. */
    public int retryAfterSeconds() {
        return code == Code.UNAVAILABLE ? 1 : retryAfterSeconds;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    /** The same refusal, about a part of something larger. */
    public Refusal within(String prefix) {
        return new Refusal(code, prefix + getMessage(), retryAfterSeconds);
    }

    public Failure toFailure() {
        return Failure.newBuilder()
                .setCode(code.number())
                .setMessage(getMessage())
                .build();
    }

    /** Takes a list's items in order. A refusal names the item that caused it. */
    public static <T> void each(String field, List<T> items, Consumer<T> action) {
        each(field, items, refusal -> true, action);
    }

    /** Goes on past the refusals that do not count. */
    public static <T> void each(String field, List<T> items, Predicate<Refusal> counts, Consumer<T> action) {
        for (int index = 0; index < items.size(); index++) {
            try {
                action.accept(items.get(index));
            } catch (Refusal refusal) {
                if (counts.test(refusal)) {
                    throw refusal.within(field + "[" + index + "]: ");
                }
            }
        }
    }
}
