package dev.tideline.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Follows the feed with long polls, through outages of any length.
 *
 * <p>The cursor is saved after each page is handled, so a process that dies in between sees that page again.
 */
public final class FeedFollower {
    /** Why the application must read the current records afresh. */
    public enum Bootstrap {
        /** The store holds no cursor. */
        FIRST_RUN,
        /** Events after the cursor are gone. */
        CURSOR_EXPIRED,
        /** The member was granted a scope, whose earlier events lie behind the cursor. */
        ACCESS_GRANTED
    }

    private static final int POLL_SECONDS = 25;
    private static final String GRANTED = "access.granted";
    private static final List<String> PATTERNS_WITH_GRANTS = List.of("*", "access.*", GRANTED);

    private final TidelineClient client;
    private final FeedFilter filter;
    private final CursorStore cursors;

    public FeedFollower(TidelineClient client, FeedFilter filter, CursorStore cursors) {
        this.client = client.withRetries(client.retries().endless());
        this.filter = filter;
        this.cursors = cursors;
    }

    /**
     * Blocks until the thread is interrupted. A refusal by the server, or an exception from a callback, ends it too and
     * is thrown, with the cursor where it was.
     *
     * @param bootstrap reads the current records. Whatever changes meanwhile comes to {@code handler} afterwards.
     * @param handler takes each page that is not empty, in order
     */
    public void follow(Consumer<Bootstrap> bootstrap, Consumer<List<FeedItem>> handler) {
        try {
            String cursor = cursors.load().orElseGet(() -> startOver(bootstrap, Bootstrap.FIRST_RUN));
            // Staff see every member's grants, and gain nothing by them.
            boolean watchGrants =
                    !JsonAnswers.claimsStaff(client.transport().tokens().get());
            while (!Thread.currentThread().isInterrupted()) {
                cursor = advance(cursor, watchGrants, bootstrap, handler);
            }
        } catch (TidelineException e) {
            if (!Thread.currentThread().isInterrupted()) {
                throw e;
            }
        }
    }

    private String advance(
            String cursor, boolean watchGrants, Consumer<Bootstrap> bootstrap, Consumer<List<FeedItem>> handler) {
        boolean addGrants = watchGrants
                && !filter.types().isEmpty()
                && filter.types().stream().noneMatch(PATTERNS_WITH_GRANTS::contains);
        FeedPage page = client.read(
                FeedRequest.after(cursor, addGrants ? withGrants() : filter).waiting(POLL_SECONDS));
        if (page.cursorExpired()) {
            return startOver(bootstrap, Bootstrap.CURSOR_EXPIRED);
        }
        String next = nextCursor(page);
        List<FeedItem> wanted = page.items().stream()
                .filter(item -> !(addGrants && isGrant(item)))
                .toList();
        if (!wanted.isEmpty()) {
            handler.accept(wanted);
        }
        if (!next.equals(cursor)) {
            if (watchGrants && (page.items().stream().anyMatch(FeedFollower::isGrant) || hidGrant(cursor, next))) {
                bootstrap.accept(Bootstrap.ACCESS_GRANTED);
            }
            cursors.save(next);
        }
        return next;
    }

    /** A grant is in the member's own scope, so a workspace filter hides even the grant of one of its brands. */
    private boolean hidGrant(String after, String through) {
        if (filter.workspaceId().isEmpty()) {
            return false;
        }
        Optional<FeedItem> first =
                client
                        .read(FeedRequest.after(after, FeedFilter.ofTypes(GRANTED))
                                .limit(1))
                        .items()
                        .stream()
                        .findFirst();
        return first.isPresent() && first.get().change().getId().compareTo(through) <= 0;
    }

    private String startOver(Consumer<Bootstrap> bootstrap, Bootstrap reason) {
        String now = nextCursor(client.read(FeedRequest.fromNow(filter)));
        bootstrap.accept(reason);
        cursors.save(now);
        return now;
    }

    private FeedFilter withGrants() {
        List<String> types = new ArrayList<>(filter.types());
        types.add(GRANTED);
        return new FeedFilter(types, filter.brandId(), filter.workspaceId());
    }

    private static boolean isGrant(FeedItem item) {
        return item.change().getType().equals(GRANTED);
    }

    private static String nextCursor(FeedPage page) {
        return page.nextCursor()
                .orElseThrow(() -> new TidelineException(ErrorCode.INTERNAL, "a forward page has no next_cursor"));
    }
}
