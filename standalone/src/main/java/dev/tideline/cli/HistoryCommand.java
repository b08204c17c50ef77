package dev.tideline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.client.Query;
import dev.tideline.client.TidelineClient;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.transport.json.ProtoJson;
import dev.tideline.v1.Match;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.ReadEventsResponse;
import dev.tideline.v1.StoredEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "history", description = "Prints appended events with their payloads, one JSON object a line.")
final class HistoryCommand implements Runnable {
    private static final int LARGEST_PAGE = 1000;
    private static final int POLL_SECONDS = 25;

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
        ReadEventsRequest.Builder request = ReadEventsRequest.newBuilder()
                .addAllMatches(matches())
                .setAfterSeq(afterSeq)
                .setBeforeSeq(beforeSeq)
                .setNewestFirst(newestFirst)
                .setWaitSeconds(follow ? POLL_SECONDS : 0);
        TidelineClient client = server.connect();
        String epoch = "";
        for (long left = limit; left > 0; ) {
            ReadEventsResponse page = client.read(
                    Query.READ_EVENTS,
                    request.setLimit((int) Math.min(left, LARGEST_PAGE)).build());
            if (!epoch.isEmpty() && !epoch.equals(page.getEpoch())) {
                throw new CliException(
                        "The tenant's log was replaced, so later seqs may name other events. Run it again.");
            }
            epoch = page.getEpoch();
            StandardOutput.printLines(
                    page.getEventsList().stream().map(HistoryCommand::json).toList());
            left = page.getHasMore() || follow ? left - page.getEventsCount() : 0;
            if (newestFirst) {
                request.setBeforeSeq(page.getNextBeforeSeq());
            } else {
                request.setAfterSeq(page.getSeq());
            }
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
