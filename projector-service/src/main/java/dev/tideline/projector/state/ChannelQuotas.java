package dev.tideline.projector.state;

import dev.tideline.v1.Channel;

/** GetState gives all of a member's channels in one answer, so their size has limits. */
public final class ChannelQuotas {
    private static final int MEBIBYTE = 1024 * 1024;

    /** A DM's read state and its entry in a view. */
    private static final int DM_OVERHEAD_BYTES = 100;

    private ChannelQuotas() {}

    public static Quota ofTenant(TenantState state) {
        return Quota.ofTenant(
                state,
                "channels",
                16L * MEBIBYTE,
                "the names, topics and role_ids of a tenant's channels may take at most 16 MiB together");
    }

    public static Quota ofDms(TenantState state, int memberNumber) {
        return Quota.ofMember(
                state,
                memberNumber,
                "dms",
                8L * MEBIBYTE,
                "one of these members has reached the limit of 8 MiB of DMs");
    }

    public static int sizeOfDm(Channel dm) {
        return DM_OVERHEAD_BYTES + dm.getSerializedSize();
    }
}
