package dev.tideline.projector.channel;

import dev.tideline.projector.member.Roles;
import dev.tideline.projector.rows.ChannelRow;
import dev.tideline.projector.step.TenantState;
import dev.tideline.runtime.event.MemberSets;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/** The rule for who is allowed in a channel and who sees it. It works on sets, so one member and all cost alike. */
final class Sight {
    private Sight() {}

    static ImmutableRoaringBitmap allowed(TenantState state, ChannelRow row, ImmutableRoaringBitmap among) {
        if (!row.getChannel().getPrivate()) {
            return among;
        }
        MutableRoaringBitmap allowed = ImmutableRoaringBitmap.and(among, MemberSets.read(row.getInvited()));
        for (String roleId : row.getChannel().getRoleIdsList()) {
            allowed.or(ImmutableRoaringBitmap.and(among, Roles.holders(state, roleId)));
        }
        return allowed;
    }

    static ImmutableRoaringBitmap seers(TenantState state, ChannelRow row, ImmutableRoaringBitmap among) {
        ImmutableRoaringBitmap allowed = allowed(state, row, among);
        if (!Channels.directory(state).getOptIn()) {
            return allowed;
        }
        return ImmutableRoaringBitmap.or(
                ImmutableRoaringBitmap.and(allowed, MemberSets.read(row.getInvited())),
                ImmutableRoaringBitmap.and(allowed, MemberSets.read(row.getJoined())));
    }

    static boolean isAllowed(TenantState state, ChannelRow row, int memberNumber) {
        return memberNumber != 0
                && !allowed(state, row, MutableRoaringBitmap.bitmapOf(memberNumber))
                        .isEmpty();
    }

    static boolean sees(TenantState state, ChannelRow row, int memberNumber) {
        return memberNumber != 0
                && !seers(state, row, MutableRoaringBitmap.bitmapOf(memberNumber))
                        .isEmpty();
    }
}
