package dev.tideline.projector.history;

import com.google.protobuf.ByteString;
import dev.tideline.domain.event.EventId;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.wire.WireWriter;
import dev.tideline.internal.View;
import dev.tideline.projector.access.ScopeAccess;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.store.Page;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.storage.Order;
import dev.tideline.storage.Positions;
import dev.tideline.v1.Match;
import dev.tideline.v1.ReadEventsRequest;
import dev.tideline.v1.ReadEventsResponse;
import dev.tideline.v1.StoredEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** One page of ReadEvents. */
public final class HistoryReads {
    private static final int USUAL_LIMIT = 200;
    private static final int MANY_EVENTS = 128;

    /** With its tag and length. */
    private static final int ID_BYTES = 2 + EventId.LENGTH;

    private static final int MAX_BYTES = 3 * 1024 * 1024;

    /** Filtering events is cheapest while most pass. The exact index is opened after this many more misses than finds. */
    private static final int TOLERATED_MISSES = 32;

    /** Or after this much work, so that a page which runs out of budget does so on the exact index. */
    private static final int TOLERATED_BYTES = 8 * 1024 * 1024;

    private final Viewer viewer;
    private final List<Match> matches;
    private final View view;
    private final String epoch;
    private final int limit;
    private final Order order;
    private final boolean erasing;
    private final ReadEventsResponse.Builder page = ReadEventsResponse.newBuilder();
    private final Map<ByteString, Boolean> seenScopes = new HashMap<>();
    private final WireWriter out = new WireWriter();
    private int taken;

    private HistoryReads(Viewer viewer, View view, String epoch, ReadEventsRequest request) {
        this.viewer = viewer;
        this.epoch = epoch;
        matches = request.getMatchesList();
        limit = Page.limit(request.getLimit(), USUAL_LIMIT, Page.MAX_ROWS);
        order = request.getNewestFirst() ? Order.DESCENDING : Order.ASCENDING;
        erasing = HistoryErasures.arePending(viewer.state());
        this.view = view;
    }

    private List<String> visibleScopes() {
        return Stream.of(
                        view.getWorkspaceIdsList().stream().map(id -> Terms.scope(id, "", "")),
                        view.getBrandIdsList().stream().map(id -> Terms.scope("", id, "")),
                        Stream.of(Terms.scope("", "", viewer.subject())))
                .flatMap(Function.identity())
                .toList();
    }

    /** An encoded ReadEventsResponse. {@code view} holds the grants of a viewer who is not staff. */
    public static ByteString read(Viewer viewer, View view, HeadRow head, ReadEventsRequest request) {
        HistoryReads reads = new HistoryReads(viewer, view, head.getEpoch(), request);
        request.getMatchesList().forEach(match -> ScopeAccess.matched(viewer, match));
        if (request.getAfterSeq() > head.getSeq()) {
            throw Code.FAILED_PRECONDITION.because(
                    "after_seq is past the head, so it comes from another log: read from the start");
        }
        long oldest = request.getAfterSeq() + 1;
        long newest = request.getBeforeSeq() == 0 ? head.getSeq() : Math.min(head.getSeq(), request.getBeforeSeq() - 1);
        ReadEventsResponse.Builder page = reads.page.setEpoch(head.getEpoch());
        if (request.getNewestFirst()) {
            long reached = -reads.fill(-newest, -oldest);
            page.setSeq(head.getSeq()).setNextBeforeSeq(page.getHasMore() ? reached : 0);
        } else {
            page.setSeq(Math.max(request.getAfterSeq(), reads.fill(oldest, newest)));
        }
        return reads.out.raw(page.build().toByteArray()).finish();
    }

    /** Returns the position up to which the page is complete. */
    private long fill(long first, long last) {
        Search search = new Search(viewer.state(), order);
        Positions candidates = search.byObjects(matches, limit + 1);
        boolean loose = matches.stream().anyMatch(Search::isLoose);
        long lastTaken = first - 1;
        int misses = 0;
        boolean exact = false;
        for (long position = first; position <= last; ) {
            if (!exact
                    && (misses > TOLERATED_MISSES + taken + view.getWorkspaceIdsCount() + view.getBrandIdsCount()
                            || viewer.state().budget().usedBytes() > TOLERATED_BYTES)) {
                exact = true;

                search = new Search(viewer.state(), order);
                // Sight comes last, so that a page never ends at the seq of a hidden event.
                candidates = viewer.isStaff()
                        ? search.exact(matches)
                        : Positions.all(List.of(search.exact(matches), search.anyOf(visibleScopes())));
            } else if (exact && viewer.state().budget().isSpent()) {
                page.setHasMore(true);
                return position - 1;
            }
            long next = candidates.seek(position);
            if (next > position) {
                position = next;
                continue;
            }
            ByteString event = search.eventAt(position);
            if (isVisible(event) && (exact || !loose || isMatched(event))) {
                if (taken == limit || (taken > 0 && out.size() + event.size() > MAX_BYTES)) {
                    page.setHasMore(true);
                    return lastTaken;
                }
                take(erasing ? withPendingErasures(event) : event, Math.abs(position));
                lastTaken = position;
            } else {
                misses++;
            }
            position++;
        }
        return last;
    }

    private boolean isVisible(ByteString event) {
        return viewer.isStaff()
                || seenScopes.computeIfAbsent(
                        StoredEvents.scopeOf(event), scope -> viewer.sees(StoredEvents.audience(scope)));
    }

    private boolean isMatched(ByteString event) {
        StoredEvent outline = StoredEvents.outline(event);
        return matches.stream().anyMatch(match -> Search.takes(match, outline));
    }

    private ByteString withPendingErasures(ByteString event) {
        StoredEvent outline = StoredEvents.outline(event);
        return HistoryErasures.reach(viewer.state(), outline) ? StoredEvents.erased(outline) : event;
    }

    private void take(ByteString event, long seq) {
        int length = ID_BYTES + event.size();
        if (++taken == MANY_EVENTS) {
            // This page is likely to fill, so it grows once.
            out.reserve((int) Math.min(MAX_BYTES, (long) limit * (length + length / 8)));
        }
        out.open(ReadEventsResponse.EVENTS_FIELD_NUMBER, length)
                .bytes(StoredEvent.ID_FIELD_NUMBER, new EventId(epoch, seq).toBytes())
                .raw(event);
    }
}
