package dev.tideline.gateway.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.domain.event.MemberSets;
import dev.tideline.gateway.rows.Route;
import dev.tideline.internal.Caller;
import dev.tideline.internal.View;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Grant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class SharedAccessTest {
    private static final int CHANNELS = 4;
    private static final long JOINED = 5;

    /** Readers come, some with views that are behind, and go, while crowds and single members gain and lose access. */
    @Property(tries = 12, seed = "1", shrinking = ShrinkingMode.OFF)
    void everyReaderSeesWhatItsOwnFreshViewWould(@ForAll Random random) {
        int members = random.nextBoolean() ? 6 : 400;
        SharedAccess shared = new SharedAccess();
        List<SharedAccess.Change> history = new ArrayList<>();
        Map<ReaderView, SharedAccess.Seat> open = new LinkedHashMap<>();
        for (int step = 0; step < 60; step++) {
            SharedAccess.Change change =
                    new SharedAccess.Change(anyRoute(random, members), JOINED + 1 + history.size());
            history.add(change);
            shared.apply(change);
            for (int reader = random.nextInt(1 + members / 4); reader >= 0; reader--) {
                int known = Math.max(0, history.size() - random.nextInt(4));
                ReaderView view = viewOf(1 + random.nextInt(members), history.subList(0, known));
                open.put(view, shared.enter(view, history.subList(known, history.size())));
            }
            int leaveOneIn = random.nextInt(10) == 0 ? 1 : 8;
            for (ReaderView view : List.copyOf(open.keySet())) {
                if (random.nextInt(leaveOneIn) == 0) {
                    shared.leave(open.remove(view));
                }
            }
            open.keySet()
                    .forEach(
                            view -> assertThat(sightOf(view)).isEqualTo(sightOf(viewOf(view.memberNumber(), history))));
        }
        open.values().forEach(shared::leave);
        assertThat(shared.bytes()).isZero();
    }

    private static List<Object> sightOf(ReaderView view) {
        return List.of(
                IntStream.range(0, CHANNELS)
                        .mapToObj(id -> view.accessStart("c" + id))
                        .toList(),
                view.hasBrandGrant("b"),
                Set.copyOf(view.communityTerms()),
                Set.copyOf(view.businessTerms()));
    }

    private static Route anyRoute(Random random, int members) {
        Route.Builder route = Route.newBuilder();
        Grant grant = Grant.newBuilder().setBrandId("b").build();
        int oneIn = random.nextBoolean() ? 2 : members / 2;
        route.getAudienceBuilder()
                .setChannelId("c" + random.nextInt(CHANNELS))
                .setMemberId("m" + (1 + random.nextInt(members)))
                .setMemberNumbers(MemberSets.write(MemberSets.of(IntStream.rangeClosed(1, members)
                        .filter(number -> random.nextInt(oneIn) == 0)
                        .boxed()
                        .toList())));
        return (switch (random.nextInt(6)) {
                    case 0 -> route.setGranted(grant);
                    case 1 -> route.setRevoked(grant);
                    case 2 -> route.setChannelLost(true);
                    default -> route.setChannelGained(true);
                })
                .build();
    }

    private static ReaderView viewOf(int number, List<SharedAccess.Change> history) {
        Map<String, Long> starts = new HashMap<>(Map.of("c0", JOINED));
        View.Builder view = View.newBuilder().setMemberNumber(number).setJoinedSeq(JOINED);
        for (SharedAccess.Change change : history) {
            Route route = change.route();
            Audience audience = route.getAudience();
            if ((route.hasGranted() || route.hasRevoked())
                    && audience.getMemberId().equals("m" + number)) {
                view.clearBrandIds().addAllBrandIds(route.hasGranted() ? List.of("b") : List.of());
            } else if ((route.hasChannelGained() || route.hasChannelLost())
                    && MemberSets.read(audience.getMemberNumbers()).contains(number)) {
                starts.compute(audience.getChannelId(), (id, start) -> route.hasChannelGained() ? change.seq() : null);
            }
        }
        starts.forEach((id, start) -> view.addChannelsBuilder().setChannelId(id).setStartSeq(start));
        return new ReaderView(Caller.newBuilder().setSubject("m" + number).build(), view.build());
    }
}
