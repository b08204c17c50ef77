package dev.tideline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.client.EventHistory;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.transport.json.ProtoJson;
import dev.tideline.v1.Match;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.ReadEventsResponse;
import dev.tideline.v1.StoredEvent;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "history", description = "Prints appended events with their payloads, one JSON object a line.")
final class HistoryCommand implements Runnable {

    @Option(
            names = "--types",
            paramLabel = "PATTERN",
            split = ",",
            description = "Only these types, such as order.placed or 'order.*'.")
    private List<String> types = new ArrayList<>();

    @Option(
            names = "--object",
            paramLabel = "ID",
            description = "Only events that name this id. Given again, they must name each.")
    private List<String> objectIds = new ArrayList<>();

    @Option(names = "--brand", paramLabel = "UUID", description = "Only this brand.")
    private String brand = "";

    @Option(names = "--workspace", paramLabel = "UUID", description = "Only this workspace and its brands.")
    private String workspace = "";

    @Option(names = "--member", paramLabel = "ID", description = "Only this member's own scope.")
    private String member = "";

    @Option(
            names = "--or",
            paramLabel = "MATCH",
            description = "Also what this match takes, as JSON: '{\"objectIds\":[\"o-2\"]}'.")
    private List<String> others = new ArrayList<>();

    @Option(names = "--after", paramLabel = "SEQ", description = "Only events with a higher seq.")
    private long afterSeq;

    @Option(names = "--before", paramLabel = "SEQ", description = "Only events with a lower seq.")
    private long beforeSeq;

    @Option(names = "--newest-first", description = "Go backwards.")
    private boolean newestFirst;

    @Option(names = "--limit", paramLabel = "N", description = "Stop after this many.")
    private long limit = Long.MAX_VALUE;

    @Option(names = "--follow", description = "Go on printing events as they are appended.")
    private boolean follow;

    @Mixin
    private ServerOptions server = new ServerOptions();

    @Override
    public void run() {
        if (follow && (newestFirst || beforeSeq > 0)) {
            throw new CliException("--follow cannot go with --newest-first or --before.");
        }
        if (limit < 1) {
            throw new CliException("--limit must be at least 1.");
        }
        ReadEventsRequest request = ReadEventsRequest.newBuilder()
                .addAllMatches(matches())
                .setAfterSeq(afterSeq)
                .setBeforeSeq(beforeSeq)
                .setNewestFirst(newestFirst)
                .setLimit((int) Math.min(limit, EventHistory.LARGEST_PAGE))
                .build();
        EventHistory history = new EventHistory(server.connect());
        Iterator<ReadEventsResponse> pages = (follow ? history.follow(request) : history.pages(request)).iterator();
        for (long left = limit; left > 0 && pages.hasNext(); ) {
            List<String> lines = pages.next().getEventsList().stream()
                    .limit(left)
                    .map(HistoryCommand::json)
                    .toList();
            StandardOutput.printLines(lines);
            left -= lines.size();
        }
    }

    private List<Match> matches() {
        Match own = Match.newBuilder()
                .addAllTypes(types)
                .addAllObjectIds(objectIds)
                .setBrandId(brand)
                .setWorkspaceId(workspace)
                .setMemberId(member)
                .build();
        return Stream.concat(
                        Stream.of(own).filter(match -> match.getSerializedSize() > 0),
                        others.stream().map(json -> {
                            try {
                                return ProtoJson.parse(json.getBytes(UTF_8), Match.getDefaultInstance());
                            } catch (Refusal refusal) {
                                throw refusal.within("--or: ");
                            }
                        }))
                .toList();
    }

    /** The payload is an object, as {@code publish} takes it. A line break in it can only be white space. */
    private static String json(StoredEvent event) {
        String rest =
                new String(ProtoJson.print(event.toBuilder().clearPayload().build()), UTF_8);
        return event.getPayload().isEmpty()
                ? rest
                : rest.substring(0, rest.length() - 1) + ",\"payload\":"
                        + event.getPayload().replace('\n', ' ').replace('\r', ' ') + "}";
    }
}
