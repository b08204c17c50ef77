package dev.tideline.gateway.view;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.tideline.domain.event.MemberSets;
import dev.tideline.domain.event.Reader;
import dev.tideline.gateway.rows.Route;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Audience.Kind;
import dev.tideline.v1.Grant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/**
 * The access of a tenant's members who have open readers, kept by channel and scope and not by reader. So a reader costs a
 * bit for each channel, and a change of sight costs about the same for one member as for all. The tailer keeps it
 * current, wherever the readers' cursors are: otherwise a replayed grant would reopen a revoked scope.
 *
 * <p>One lock outside guards every change. A {@link Seat} can be read without it.
 */
public final class SharedAccess {
    private final Map<Access.Kind, Map<String, Holders>> holders = new EnumMap<>(Access.Kind.class);
    private final List<@Nullable Seat> seats = new ArrayList<>();
    private final BitSet taken = new BitSet();
    private final Map<Integer, Seat> byNumber = new HashMap<>();
    private final Map<String, Seat> bySubject = new HashMap<>();

    /** Seats with no reader. They stay current until they are many, as freeing one means going through every channel. */
    private final BitSet vacated = new BitSet();

    // The events of one change of sight mostly name the same members.
    private ByteString lastNumbers = ByteString.EMPTY;
    private BitSet lastSeats = new BitSet();

    private long bytes;

    /** One member's entry here. */
    public final class Seat implements Access {
        private final int index;
        private final int number;
        private final String subject;
        private final long joinedSeq;
        private final int size;
        private int readers;

        /** Its index may then be another member's. */
        private volatile boolean freed;

        private Seat(int index, ReaderView view) {
            this.index = index;
            number = view.memberNumber();
            subject = view.subject();
            joinedSeq = view.joinedSeq();
            size = view.access().size();
        }

        @Override
        public long start(Kind kind, String id) {
            Holders known = holdersOf(kind).get(id);
            long start = known == null ? Reader.NO_ACCESS : known.startOf(index);
            return freed ? Reader.NO_ACCESS : Math.max(start, kind == Kind.CHANNEL ? joinedSeq : 0);
        }

        @Override
        public List<String> ids(Kind kind) {
            return holdersOf(kind).keySet().stream()
                    .filter(id -> start(kind, id) != Reader.NO_ACCESS)
                    .toList();
        }

        @Override
        public int size() {
            return size;
        }
    }

    /** An event that changed access. */
    public record Change(Route route, long seq) {}

    public SharedAccess() {
        for (Access.Kind kind : Access.Kind.values()) {
            holders.put(kind, new ConcurrentHashMap<>());
        }
    }

    /** Has a member's view read from here. {@code missed} are the changes that are newer than the view. */
    public Seat enter(ReaderView view, List<Change> missed) {
        Seat seat = byNumber.get(view.memberNumber());
        if (seat == null) {
            seat = newSeat(view);
            for (Change change : missed) {
                if (concerns(change.route(), seat)) {
                    apply(change, only(seat));
                }
            }
        }
        seat.readers++;
        vacated.clear(seat.index);
        view.readFrom(seat);
        return seat;
    }

    public void leave(Seat seat) {
        if (--seat.readers == 0) {
            vacated.set(seat.index);
            if (2 * vacated.cardinality() > byNumber.size()) {
                freeVacated();
            }
        }
    }

    public void apply(Change change) {
        Audience audience = change.route().getAudience();
        Seat named = bySubject.get(audience.getMemberId());
        switch (change.route().getEffectCase()) {
            case GRANTED, REVOKED -> apply(change, named == null ? new BitSet() : only(named));
            case CHANNEL_GAINED, CHANNEL_LOST -> apply(change, seatsAmong(audience));
            case REVOCATION, MEMBER_JOINED, MEMBER_LEFT, EFFECT_NOT_SET -> {}
        }
    }

    /** Gives the ids of the members who have access to something. */
    public void forEachHolder(Access.Kind kind, String id, Consumer<String> action) {
        Holders known = holdersOf(kind).get(id);
        if (known != null) {
            known.forEach(seat -> action.accept(subjectAt(seat)));
        }
    }

    /** Gives the ids of the members that an audience lists. */
    public void forEachAmong(Audience audience, Consumer<String> action) {
        seatsAmong(audience).stream().forEach(seat -> action.accept(subjectAt(seat)));
    }

    public long bytes() {
        return bytes;
    }

    private Seat newSeat(ReaderView view) {
        Seat seat = new Seat(taken.nextClearBit(0), view);
        if (seat.index == seats.size()) {
            seats.add(null);
        }
        seats.set(seat.index, seat);
        taken.set(seat.index);
        byNumber.put(seat.number, seat);
        // An id that was removed and added again has a higher number, and only that one can still be granted anything.
        bySubject.merge(seat.subject, seat, (one, other) -> one.number > other.number ? one : other);
        lastNumbers = ByteString.EMPTY;
        for (Access.Kind kind : Access.Kind.values()) {
            for (String id : view.access().ids(kind)) {
                long start = view.access().start(kind, id);
                // Members who joined at different times then share what they saw on joining.
                change(kind, id, known -> known.add(seat.index, start <= seat.joinedSeq ? 0 : start));
            }
        }
        return seat;
    }

    private static boolean concerns(Route route, Seat seat) {
        return (route.hasGranted() || route.hasRevoked())
                ? seat.subject.equals(route.getAudience().getMemberId())
                : MemberSets.read(route.getAudience().getMemberNumbers()).contains(seat.number);
    }

    private void apply(Change change, BitSet concerned) {
        Route route = change.route();
        String channelId = route.getAudience().getChannelId();
        switch (route.getEffectCase()) {
            case GRANTED -> change(route.getGranted(), known -> known.add(concerned, 0));
            case REVOKED -> change(route.getRevoked(), known -> known.remove(concerned));
            case CHANNEL_GAINED -> change(Access.Kind.CHANNEL, channelId, known -> known.add(concerned, change.seq()));
            case CHANNEL_LOST -> change(Access.Kind.CHANNEL, channelId, known -> known.remove(concerned));
            case REVOCATION, MEMBER_JOINED, MEMBER_LEFT, EFFECT_NOT_SET -> {}
        }
    }

    private void change(Grant grant, Consumer<Holders> change) {
        if (grant.getBrandId().isEmpty()) {
            change(Access.Kind.WORKSPACE, grant.getWorkspaceId(), change);
        } else {
            change(Access.Kind.BRAND, grant.getBrandId(), change);
        }
    }

    private void change(Access.Kind kind, String id, Consumer<Holders> change) {
        Holders known = holdersOf(kind).computeIfAbsent(id, absent -> new Holders());
        bytes -= known.bytes();
        change.accept(known);
        bytes += known.bytes();
        if (known.isEmpty()) {
            holdersOf(kind).remove(id);
        }
    }

    private BitSet seatsAmong(Audience audience) {
        if (audience.getMemberNumbers().isEmpty()) {
            return new BitSet();
        }
        if (!audience.getMemberNumbers().equals(lastNumbers)) {
            lastNumbers = audience.getMemberNumbers();
            lastSeats = new BitSet();
            ImmutableRoaringBitmap numbers = MemberSets.read(lastNumbers);
            Stream<Seat> among = numbers.getCardinality() < byNumber.size()
                    ? numbers.stream().mapToObj(byNumber::get).filter(Objects::nonNull)
                    : byNumber.values().stream().filter(seat -> numbers.contains(seat.number));
            among.forEach(seat -> lastSeats.set(seat.index));
        }
        return lastSeats;
    }

    private void freeVacated() {
        holders.forEach((kind, byId) -> byId.keySet().forEach(id -> change(kind, id, known -> known.remove(vacated))));
        vacated.stream().forEach(index -> {
            Seat seat = requireNonNull(seats.set(index, null));
            seat.freed = true;
            byNumber.remove(seat.number);
            bySubject.remove(seat.subject, seat);
        });
        taken.andNot(vacated);
        vacated.clear();
        lastNumbers = ByteString.EMPTY;
    }

    private Map<String, Holders> holdersOf(Access.Kind kind) {
        return requireNonNull(holders.get(kind));
    }

    private String subjectAt(int seat) {
        return requireNonNull(seats.get(seat)).subject;
    }

    private static BitSet only(Seat seat) {
        BitSet one = new BitSet();
        one.set(seat.index);
        return one;
    }
}
