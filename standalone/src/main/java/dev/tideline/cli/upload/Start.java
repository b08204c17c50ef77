package dev.tideline.cli.upload;

/** The first event to send: the earlier ones are checked, but left out. Both numbers count from 1. */
public record Start(long line, long event) {
    public static final Start BEGINNING = new Start(1, 1);

    boolean isAfter(Position position) {
        return position.line() < line || position.event() < event;
    }
}
