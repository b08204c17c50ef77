package dev.tideline.projector.visibility;

import com.google.protobuf.ByteString;
import dev.tideline.domain.event.MemberSets;
import dev.tideline.projector.rows.ChannelRow;
import dev.tideline.projector.rows.RoleRow;
import dev.tideline.projector.state.Channels;
import dev.tideline.projector.state.Roles;
import dev.tideline.projector.state.TenantState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/**
 * The rule for who, among some members, is allowed in a channel and who sees it. It works on sets, so one member and all
 * cost alike. It reads the mode and each role once, so it serves one state and any number of channels.
 */
public final class Sight {
    private final TenantState state;
    private final ImmutableRoaringBitmap among;
    private final boolean optIn;
    private final Map<String, ImmutableRoaringBitmap> holdersByRole = new HashMap<>();

    public Sight(TenantState state, ImmutableRoaringBitmap among) {
        this(state, among, Channels.directory(state).getOptIn(), List.of());
    }

    /** As it was under another mode, and with other holders of some roles. */
    public Sight(TenantState state, ImmutableRoaringBitmap among, boolean optIn, List<RoleRow> formerRoles) {
        this.state = state;
        this.among = among;
        this.optIn = optIn;
        formerRoles.forEach(role -> holdersByRole.put(role.getRole().getId(), among(role.getHolders())));
    }

    /** Staff who are not members have the number 0, and see no channel. */
    public static Sight of(TenantState state, int memberNumber) {
        return new Sight(
                state, memberNumber == 0 ? new MutableRoaringBitmap() : MutableRoaringBitmap.bitmapOf(memberNumber));
    }

    public ImmutableRoaringBitmap allowed(ChannelRow row) {
        if (!row.getChannel().getPrivate()) {
            return among;
        }
        MutableRoaringBitmap allowed = among(row.getInvited());
        for (String roleId : row.getChannel().getRoleIdsList()) {
            ImmutableRoaringBitmap holders =
                    holdersByRole.computeIfAbsent(roleId, id -> among(Roles.holders(state, id)));
            if (!holders.isEmpty()) {
                state.budget().charge(holders.serializedSizeInBytes());
                allowed.or(holders);
            }
        }
        return allowed;
    }

    public ImmutableRoaringBitmap seers(ChannelRow row) {
        ImmutableRoaringBitmap allowed = allowed(row);
        return optIn
                ? ImmutableRoaringBitmap.and(
                        allowed, ImmutableRoaringBitmap.or(among(row.getInvited()), among(row.getJoined())))
                : allowed;
    }

    private MutableRoaringBitmap among(ByteString members) {
        return ImmutableRoaringBitmap.and(among, MemberSets.read(members));
    }
}
