package dev.tideline.cli.upload;

/** A fault in the input, named by its line. */
public final class BadLine extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadLine(Position position, String reason) {
        super(position + ": " + reason);
    }
}
