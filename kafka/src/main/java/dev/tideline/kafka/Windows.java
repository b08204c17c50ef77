package dev.tideline.kafka;

import dev.tideline.domain.failure.SetupProblem;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** How long events stay readable: {@code tideline.feed} and {@code tideline.stream}. */
@ConfigurationProperties("tideline")
public record Windows(
        @DefaultValue FeedWindow feed, @DefaultValue StreamWindow stream) {
    public record FeedWindow(@DefaultValue("30d") Duration keepFor) {}

    /** An event is kept while either holds. */
    public record StreamWindow(
            @DefaultValue("7d") Duration keepFor,
            @DefaultValue("10000") int keepEvents) {}

    public Windows {
        if (feed.keepFor().toMillis() < 1 || stream.keepFor().toMillis() < 1 || stream.keepEvents() < 1) {
            throw new SetupProblem(
                    "tideline.feed.keep-for, tideline.stream.keep-for and tideline.stream.keep-events must be above zero");
        }
    }

    /** How long the topic keeps an event. */
    public Duration longest() {
        return Collections.max(List.of(feed.keepFor(), stream.keepFor()));
    }
}
