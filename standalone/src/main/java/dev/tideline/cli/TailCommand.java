package dev.tideline.cli;

import dev.tideline.client.CursorStore;
import dev.tideline.client.FeedFilter;
import dev.tideline.client.FeedFollower;
import dev.tideline.client.FeedItem;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tail", description = "Follows the feed, and prints one JSON item a line.")
final class TailCommand implements Runnable {
    @Option(
            names = "--types",
            paramLabel = "PATTERN",
            split = ",",
            description = "Only these types, such as order.created or 'order.*'.")
    private List<String> types = new ArrayList<>();

    @Option(names = "--brand", paramLabel = "UUID", description = "Only this brand.")
    private String brand = "";

    @Option(names = "--workspace", paramLabel = "UUID", description = "Only this workspace and its brands.")
    private String workspace = "";

    @Option(names = "--from-start", description = "Start at the oldest event kept, instead of now.")
    private boolean fromStart;

    @Option(names = "--after", paramLabel = "ID", description = "Start after the item with this id.")
    private String after = "";

    @Option(names = "--no-follow", description = "Stop at the newest event. Without --after, it starts at the oldest.")
    private boolean noFollow;

    @Mixin
    private ServerOptions server = new ServerOptions();

    @Override
    public void run() {
        if (fromStart && !after.isEmpty()) {
            throw new CliException("Give --from-start or --after, not both.");
        }
        boolean fromNow = !fromStart && !noFollow && after.isEmpty();
        FeedFollower follower = new FeedFollower(
                server.connect(),
                new FeedFilter(types, brand, workspace),
                fromNow ? CursorStore.inMemory() : CursorStore.startingAfter(after));
        if (noFollow) {
            follower.catchUp(TailCommand::announce, TailCommand::print);
            return;
        }
        if (!fromNow) {
            System.err.println("Following the feed from " + (fromStart ? "its start." : "that id."));
        }
        follower.follow(TailCommand::announce, TailCommand::print);
    }

    private static void announce(FeedFollower.Bootstrap reason) {
        switch (reason) {
            case FIRST_RUN -> System.err.println("Following the feed from now. Ctrl-C stops it.");
            case ACCESS_GRANTED ->
                System.err.println("Access was granted. --from-start shows all that may now be seen.");
            case ACCESS_REVOKED, SCOPE_DELETED -> {}
            case CURSOR_EXPIRED ->
                throw new CliException(
                        "The cursor has expired: events after it are gone, or it is from another log. --from-start shows what is kept.");
        }
    }

    private static void print(List<FeedItem> items) {
        StandardOutput.printLines(items.stream().map(FeedItem::json).toList());
    }
}
