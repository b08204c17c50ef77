package dev.tideline.cli.upload;

/**
 * Where an event starts in its input. Both numbers count from 1.
 *
 * @param lineIsShared an earlier event starts on the same line
 */
record Position(long line, long event, boolean lineIsShared) {
    @Override
    public String toString() {
        return "line " + line + (lineIsShared ? ", event " + event : "");
    }
}
