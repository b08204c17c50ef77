package dev.tideline.cli;

/** A failure whose message is all that the user needs. */
final class CliException extends RuntimeException {
    private static final long serialVersionUID = 1;

    CliException(String message) {
        super(message);
    }
}
