package dev.tideline.client;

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
        /** The member was granted a scope, or added again. Earlier events that it now sees lie behind the cursor. */
        ACCESS_GRANTED,
        /** The member lost a grant. */
        ACCESS_REVOKED,
        /** A brand or workspace was deleted, with its records. */
        SCOPE_DELETED
    }

    private static final int POLL_SECONDS = 25;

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
            Run run = new Run(bootstrap, handler);
            while (!Thread.currentThread().isInterrupted()) {
                run.advance(POLL_SECONDS);
            }
        } catch (TidelineException e) {
            if (!Thread.currentThread().isInterrupted()) {
                throw e;
            }
        }
    }

    /** As {@link #follow}, but returns once it has handled every event that there was when it was called. */
    public void catchUp(Consumer<Bootstrap> bootstrap, Consumer<List<FeedItem>> handler) {
        Run run = new Run(bootstrap, handler);
        String head = head();
        boolean more;
        do {
            more = run.advance(0);
        } while (more && run.cursor.compareTo(head) < 0);
    }

    private String head() {
        return nextCursor(client.read(FeedRequest.fromNow(filter)));
    }

    private final class Run {
        private final Consumer<Bootstrap> bootstrap;
        private final Consumer<List<FeedItem>> handler;
        private final Signs signs = Signs.of(client);
        private String cursor;

        /** The latest bootstrap read a state that holds every event up to this one. */
        private String readThrough = "";

        Run(Consumer<Bootstrap> bootstrap, Consumer<List<FeedItem>> handler) {
            this.bootstrap = bootstrap;
            this.handler = handler;
            Optional<String> saved = cursors.load();
            cursor = saved.orElse("");
            if (saved.isEmpty()) {
                startOver(Bootstrap.FIRST_RUN);
            }
        }

        /** Handles one page, and tells whether there is more. */
        boolean advance(int waitSeconds) {
            FeedPage page =
                    client.read(FeedRequest.after(cursor, signs.addedTo(filter)).waiting(waitSeconds));
            if (page.cursorExpired()) {
                startOver(Bootstrap.CURSOR_EXPIRED);
                return false;
            }
            String next = nextCursor(page);
            List<FeedItem> wanted = page.items().stream()
                    .filter(item -> filter.takesType(item.change().getType()))
                    .toList();
            if (!wanted.isEmpty()) {
                handler.accept(wanted);
            }
            if (!next.equals(cursor)) {
                firstSign(page.items(), next).or(() -> hiddenSign(next)).ifPresent(this::readAfresh);
                moveTo(next);
            }
            return page.hasMore();
        }

        private void startOver(Bootstrap reason) {
            readAfresh(reason);
            moveTo(readThrough);
        }

        private void readAfresh(Bootstrap reason) {
            readThrough = head();
            bootstrap.accept(reason);
        }

        private void moveTo(String next) {
            cursors.save(next);
            cursor = next;
        }

        private Optional<Bootstrap> firstSign(List<FeedItem> items, String through) {
            return items.stream()
                    .map(FeedItem::change)
                    .filter(event -> event.getId().compareTo(readThrough) > 0
                            && event.getId().compareTo(through) <= 0)
                    .flatMap(event -> signs.meaningOf(event).stream())
                    .findFirst();
        }

        /** Looks, outside the filter's scope, at the stretch that a page has covered. */
        private Optional<Bootstrap> hiddenSign(String through) {
            FeedFilter access = new FeedFilter(Signs.OF_ACCESS, "", "");
            String after = cursor;
            boolean more = filter.isScoped() && !signs.staff();
            while (more) {
                FeedPage page = client.read(FeedRequest.after(after, access));
                Optional<Bootstrap> sign =
                        page.cursorExpired() ? Optional.of(Bootstrap.CURSOR_EXPIRED) : firstSign(page.items(), through);
                if (sign.isPresent()) {
                    return sign;
                }
                after = nextCursor(page);
                more = page.hasMore() && after.compareTo(through) < 0;
            }
            return Optional.empty();
        }
    }

    private static String nextCursor(FeedPage page) {
        return page.nextCursor()
                .orElseThrow(() -> new TidelineException(ErrorCode.INTERNAL, "a forward page has no next_cursor"));
    }
}
