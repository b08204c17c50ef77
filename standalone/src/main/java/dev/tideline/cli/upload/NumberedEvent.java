package dev.tideline.cli.upload;

import dev.tideline.v1.NewEvent;

/** An event and its line in the input, counted from 1 with blank lines included. */
record NumberedEvent(long line, NewEvent event) {}
