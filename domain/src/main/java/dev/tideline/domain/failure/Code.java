package dev.tideline.domain.failure;

import java.util.Arrays;
import java.util.Locale;

/** Connect's error codes, with their gRPC numbers and HTTP statuses. */
public enum Code {
    CANCELED(1, 499),
    INVALID_ARGUMENT(3, 400),
    DEADLINE_EXCEEDED(4, 504),
    NOT_FOUND(5, 404),
    ALREADY_EXISTS(6, 409),
    PERMISSION_DENIED(7, 403),
    RESOURCE_EXHAUSTED(8, 429),
    FAILED_PRECONDITION(9, 400),
    ABORTED(10, 409),
    UNIMPLEMENTED(12, 501),
    INTERNAL(13, 500),
    UNAVAILABLE(14, 503),
    UNAUTHENTICATED(16, 401);

    private final int number;
    private final int httpStatus;
    private final String wireName = name().toLowerCase(Locale.ROOT);

    Code(int number, int httpStatus) {
        this.number = number;
        this.httpStatus = httpStatus;
    }

    static Code of(int number) {
        return Arrays.stream(values())
                .filter(code -> code.number == number)
                .findAny()
                .orElse(INTERNAL);
    }

    public int number() {
        return number;
    }

    public int httpStatus() {
        return httpStatus;
    }

    public String wireName() {
        return wireName;
    }

    public Refusal because(String message) {
        return new Refusal(this, message, 0);
    }
}
