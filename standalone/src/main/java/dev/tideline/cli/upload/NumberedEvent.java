package dev.tideline.cli.upload;

import dev.tideline.v1.NewEvent;

record NumberedEvent(Position position, NewEvent event) {}
