package dev.tideline.projector.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tideline.internal.ChannelAccess;
import dev.tideline.projector.channel.Channels;
import dev.tideline.projector.channel.MemberChannels;
import dev.tideline.projector.member.MemberReads;
import dev.tideline.projector.member.Members;
import dev.tideline.projector.member.Roles;
import dev.tideline.projector.rows.HeadRow;
import dev.tideline.projector.rows.MemberRow;
import dev.tideline.projector.step.TenantState;
import dev.tideline.projector.step.Viewer;
import dev.tideline.projector.unread.Unread;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.ListMembersRequest;
import dev.tideline.v1.ListMembersResponse;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/**
 * GetState. Traffic changes only the seq and the counts, so the rest is remembered until the tenant's access seq moves,
 * and a snapshot seldom scans the store.
 */
final class Snapshots {
    private static final int ENTRY_OVERHEAD_BYTES = 400;

    /** By tenant: the fields that are the same for all who ask. */
    private final Cache<String, Kept<GetStateResponse>> common;

    private final Cache<MemberKey, Kept<List<ChannelAccess>>> access;

    private record MemberKey(String tenant, int number) {}

    private record Kept<V>(String epoch, long accessSeq, V value) {}

    Snapshots(long cacheBytes) {
        common = cache(cacheBytes / 2, part -> 3 * part.getSerializedSize());
        access = cache(cacheBytes / 2, channels -> 100 * channels.size());
    }

    GetStateResponse take(Viewer viewer, HeadRow head) {
        TenantState state = viewer.state();
        GetStateResponse.Builder snapshot = current(common, head.getTenant(), head, () -> commonPart(state)).toBuilder()
                .setSeq(head.getSeq())
                .setEpoch(head.getEpoch());
        if (viewer.isMember()) {
            MemberRow member = viewer.requireMember();
            snapshot.setMe(Members.shown(state, member));
            MemberKey key = new MemberKey(head.getTenant(), member.getNumber());
            for (ChannelAccess seen : current(access, key, head, () -> new MemberChannels(state, member).all())) {
                snapshot.addChannels(Channels.row(state, seen.getChannelId())
                                .orEmpty()
                                .getChannel())
                        .addReadStates(Unread.readState(state, member, seen.getChannelId(), seen.getStartSeq()));
            }
        }
        return snapshot.build();
    }

    private static GetStateResponse commonPart(TenantState state) {
        ListMembersResponse members = MemberReads.list(state, ListMembersRequest.getDefaultInstance());
        return GetStateResponse.newBuilder()
                .setChannelMode(Channels.mode(state))
                .addAllRoles(Roles.all(state))
                .addAllMembers(members.getMembersList())
                .setMembersPageToken(members.getNextPageToken())
                .build();
    }

    private static <K, V> V current(Cache<K, Kept<V>> cache, K key, HeadRow head, Supplier<V> read) {
        Kept<V> kept = cache.getIfPresent(key);
        if (kept == null
                || kept.accessSeq() != head.getAccessSeq()
                || !kept.epoch().equals(head.getEpoch())) {
            kept = new Kept<>(head.getEpoch(), head.getAccessSeq(), read.get());
            cache.put(key, kept);
        }
        return kept.value();
    }

    private static <K, V> Cache<K, Kept<V>> cache(long bytes, ToIntFunction<V> size) {
        return Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(bytes)
                .weigher((K key, Kept<V> kept) -> ENTRY_OVERHEAD_BYTES + size.applyAsInt(kept.value()))
                .build();
    }
}
