package dev.tideline.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.event.MemberSets;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.gateway.rows.Route;
import dev.tideline.gateway.view.ReaderView;
import dev.tideline.gateway.view.Selection;
import dev.tideline.internal.Caller;
import dev.tideline.internal.ChannelAccess;
import dev.tideline.internal.View;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Audience.Kind;
import dev.tideline.v1.Envelope;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class ScanTest extends ScratchStore {
    private static final List<String> TYPES =
            List.of("a.b", "a.b.c", "ab.c", "z.z", "a.b.c.d.e", "a.b.c.e.f", "message.created");
    private static final List<String> PATTERNS = List.of(
            "*", "a.*", "a.b", "a.b.*", "a.b.c.*", "a.b.c.d.*", "a.b.c.e.f", "ab.c", "z.*", "message.*", "no.such");
    private static final int READER = 7;

    @Property(tries = 24, seed = "1", shrinking = ShrinkingMode.OFF)
    void findsWhatAPlainFilterDoesInBothDirections(@ForAll Random random) {
        int oneIn = List.of(1, 30, 150).get(random.nextInt(3));
        List<Envelope> events = LongStream.rangeClosed(1, oneIn == 1 ? 600 : 5000)
                .mapToObj(seq -> random.nextInt(oneIn) == 0
                        ? randomEvent(seq, random)
                        : event(seq, "z.noise", Audience.newBuilder().setKind(Kind.KIND_PLATFORM)))
                .toList();
        BlockStore blocks = blocksOf(events, random);
        List<Route> routes = events.stream()
                .map(event -> new EntryMaker()
                        .make(EncodedEnvelope.of(event.toByteArray()))
                        .route())
                .toList();

        int endedInMemory = 0;
        for (int attempt = 0; attempt < 40; attempt++) {
            Selection selection = randomSelection(random, events.size());
            int low = 1 + random.nextInt(events.size() / 3);
            int high = events.size() - random.nextInt(events.size() / 3);
            List<Long> expected = new ArrayList<>(LongStream.rangeClosed(low, high)
                    .filter(seq -> selection.selectsFrom(routes.get((int) seq - 1)) <= seq)
                    .boxed()
                    .toList());
            int pageSize = random.nextBoolean() ? events.size() : 1 + random.nextInt(20);

            assertThat(walk(blocks, selection, low, high, 1, pageSize)).isEqualTo(expected);
            List<Long> cached = new ArrayList<>();
            long reached =
                    Scan.walkCached(blocks, selection, low, high, (block, slot) -> cached.add(block.seqAt(slot)));
            assertThat(cached)
                    .isEqualTo(expected.stream().filter(seq -> seq <= reached).toList());
            endedInMemory += reached == high ? 1 : 0;
            Collections.reverse(expected);
            assertThat(walk(blocks, selection, high, low, -1, pageSize)).isEqualTo(expected);
        }
        // Not all do: a term that an intersection never needed is not in the cache.
        assertThat(endedInMemory)
                .as("repeated walks that need no read of RocksDB")
                .isGreaterThan(20);
    }

    private static List<Long> walk(
            BlockStore blocks, Selection selection, long first, long last, int direction, int pageSize) {
        List<Long> seqs = new ArrayList<>();
        for (long reached = first - direction; reached != last; ) {
            int full = seqs.size() + pageSize;
            reached = Scan.walk(
                    blocks,
                    selection,
                    reached + direction,
                    last,
                    direction,
                    (block, slot) -> seqs.size() < full && seqs.add(block.seqAt(slot)));
        }
        return seqs;
    }

    private static Selection randomSelection(Random random, int head) {
        View.Builder view = View.newBuilder().setMemberNumber(READER);
        random.ints(random.nextInt(2), 0, 2).forEach(number -> view.addWorkspaceIds("w" + number));
        random.ints(random.nextInt(3), 0, 4).forEach(number -> view.addBrandIds("b" + number));
        random.ints(random.nextInt(3), 0, 2)
                .forEach(number -> view.addChannels(
                        ChannelAccess.newBuilder().setChannelId("c" + number).setStartSeq(random.nextInt(head))));
        Caller caller = Caller.newBuilder()
                .setSubject("m0")
                .setStaff(random.nextInt(4) == 0)
                .build();
        boolean stream = random.nextInt(3) == 0;
        return new Selection(
                new ReaderView(caller, view.build()),
                TypePatterns.parse(
                        "types",
                        random.ints(random.nextInt(stream ? 0 : 1, 4), 0, PATTERNS.size())
                                .mapToObj(PATTERNS::get)
                                .toList()),
                stream,
                stream || random.nextInt(3) > 0 ? "" : "w" + random.nextInt(2),
                stream || random.nextInt(3) > 0 ? "" : "b" + random.nextInt(4));
    }

    private static Envelope randomEvent(long seq, Random random) {
        Kind kind = Kind.forNumber(random.nextInt(Kind.KIND_PLATFORM_VALUE, Kind.KIND_CHANNEL_LEAVERS_VALUE + 1));
        Audience.Builder audience = Audience.newBuilder().setKind(kind);
        int number = random.nextInt(4);
        switch (kind) {
            case KIND_WORKSPACE -> audience.setWorkspaceId("w" + number % 2);
            case KIND_BRAND -> audience.setWorkspaceId("w" + number % 2).setBrandId("b" + number);
            case KIND_SELF -> audience.setMemberId("m" + number % 2);
            case KIND_CHANNEL, KIND_CHANNEL_SUBSET, KIND_CHANNEL_LEAVERS ->
                audience.setChannelId("c" + number % 2)
                        .setMemberNumbers(MemberSets.write(MemberSets.of(
                                IntStream.range(READER + random.nextInt(2), READER + (number < 2 ? 3 : 100))
                                        .boxed()
                                        .toList())));
            default -> {}
        }
        boolean community = kind.getNumber() >= Kind.KIND_EVERYONE_VALUE;
        return event(seq, TYPES.get(community ? TYPES.size() - 1 : random.nextInt(TYPES.size() - 1)), audience);
    }

    private static Envelope event(long seq, String type, Audience.Builder audience) {
        return Envelope.newBuilder()
                .setEpoch("e")
                .setSeq(seq)
                .setType(type)
                .setAudience(audience)
                .build();
    }
}
