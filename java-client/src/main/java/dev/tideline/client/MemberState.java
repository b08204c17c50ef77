package dev.tideline.client;

import dev.tideline.v1.Channel;
import dev.tideline.v1.ChannelMode;
import dev.tideline.v1.Event;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.Member;
import dev.tideline.v1.Message;
import dev.tideline.v1.PresenceEvent;
import dev.tideline.v1.PresenceStatus;
import dev.tideline.v1.ReadState;
import dev.tideline.v1.Role;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One member's view of a tenant: a GetState snapshot with the later events folded in.
 *
 * <p>It does no I/O. Any thread may read it while another applies events. Every list is ordered by id.
 */
public final class MemberState {
    private final String epoch;
    private final Map<String, Channel> channels = new TreeMap<>();
    private final Map<String, ReadState> readStates = new TreeMap<>();
    private final Map<String, Role> roles = new TreeMap<>();
    private final Map<String, Member> members = new TreeMap<>();
    private final Map<String, PresenceEvent> presences = new TreeMap<>();
    private @Nullable Member me;
    private ChannelMode channelMode;
    private long seq;

    public MemberState(GetStateResponse snapshot) {
        seq = snapshot.getSeq();
        epoch = snapshot.getEpoch();
        me = snapshot.hasMe() ? snapshot.getMe() : null;
        channelMode = snapshot.getChannelMode();
        snapshot.getChannelsList().forEach(channel -> channels.put(channel.getId(), channel));
        snapshot.getReadStatesList().forEach(read -> readStates.put(read.getChannelId(), read));
        snapshot.getRolesList().forEach(role -> roles.put(role.getId(), role));
        snapshot.getMembersList().forEach(member -> members.put(member.getId(), member));
        replacePresences(snapshot.getPresencesList());
    }

    /**
     * Folds in one frame of the stream. A {@code resync} changes nothing: it calls for a new snapshot.
     *
     * @return false for a saved event that this state already holds
     */
    public synchronized boolean apply(Event event) {
        if (event.getSeq() != 0 && event.getSeq() <= seq) {
            return false;
        }
        seq = Math.max(seq, event.hasHeartbeat() ? event.getResumeSeq() : event.getSeq());
        switch (event.getKindCase()) {
            case MESSAGE_CREATED -> count(event.getMessageCreated(), 1);
            case MESSAGE_DELETED -> count(event.getMessageDeleted(), -1);
            case READ_STATE -> readStates.replace(event.getReadState().getChannelId(), event.getReadState());
            case CHANNEL_CREATED -> gainChannel(event.getChannelCreated(), event.getSeq());
            case CHANNEL_UPDATED -> channels.put(event.getChannelUpdated().getId(), event.getChannelUpdated());
            case CHANNEL_DELETED -> {
                channels.remove(event.getChannelDeleted());
                readStates.remove(event.getChannelDeleted());
            }
            case MEMBER_JOINED -> putMember(event.getMemberJoined());
            case MEMBER_UPDATED -> putMember(event.getMemberUpdated());
            case MEMBER_LEFT -> {
                members.remove(event.getMemberLeft());
                presences.remove(event.getMemberLeft());
            }
            case ROLE_UPDATED -> roles.put(event.getRoleUpdated().getId(), event.getRoleUpdated());
            case ROLE_DELETED -> dropRole(event.getRoleDeleted());
            case CHANNEL_MODE_CHANGED -> channelMode = event.getChannelModeChanged();
            case PRESENCE -> putPresence(event.getPresence());
            // An edit that changes a count is followed by read_state, so message_updated has nothing to do.
            case MESSAGE_UPDATED, TYPING, HEARTBEAT, RESYNC, SERVER_UPDATED, EMOJI_CHANGED, CHANGE, KIND_NOT_SET -> {}
        }
        return true;
    }

    /** The {@code after_seq} to resume from: the last event applied, or a later heartbeat's {@code resume_seq}. */
    public synchronized long seq() {
        return seq;
    }

    public String epoch() {
        return epoch;
    }

    /** Empty for staff who are not members. */
    public synchronized Optional<Member> me() {
        return Optional.ofNullable(me);
    }

    public synchronized ChannelMode channelMode() {
        return channelMode;
    }

    public synchronized List<Channel> channels() {
        return List.copyOf(channels.values());
    }

    public synchronized Optional<Channel> channel(String id) {
        return Optional.ofNullable(channels.get(id));
    }

    public synchronized List<ReadState> readStates() {
        return List.copyOf(readStates.values());
    }

    public synchronized Optional<ReadState> readState(String channelId) {
        return Optional.ofNullable(readStates.get(channelId));
    }

    public synchronized List<Role> roles() {
        return List.copyOf(roles.values());
    }

    public synchronized List<Member> members() {
        return List.copyOf(members.values());
    }

    public synchronized Optional<Member> member(String id) {
        return Optional.ofNullable(members.get(id));
    }

    /** The members who are online or away. */
    public synchronized List<PresenceEvent> presences() {
        return List.copyOf(presences.values());
    }

    /**
     * All that saved events decide, in one consistent value: no seq and no presences. Two states that agree give equal
     * values, whichever snapshots they began from.
     */
    public synchronized GetStateResponse contents() {
        GetStateResponse.Builder contents = GetStateResponse.newBuilder()
                .setEpoch(epoch)
                .setChannelMode(channelMode)
                .addAllChannels(channels.values())
                .addAllReadStates(readStates.values())
                .addAllRoles(roles.values())
                .addAllMembers(members.values());
        me().ifPresent(contents::setMe);
        return contents.build();
    }

    synchronized void replacePresences(List<PresenceEvent> present) {
        presences.clear();
        present.forEach(this::putPresence);
    }

    private void count(Message message, int step) {
        Channel channel = channels.get(message.getChannelId());
        ReadState read = readStates.get(message.getChannelId());
        if (me == null
                || channel == null
                || read == null
                || message.getAuthorId().equals(me.getId())
                || message.getCreatedSeq() <= read.getLastReadSeq()) {
            return;
        }
        boolean topLevel = message.getThreadRootId().isEmpty();
        boolean mention = channel.getDm() || message.getMentionIdsList().contains(me.getId());
        readStates.put(
                channel.getId(),
                read.toBuilder()
                        .setUnreadCount(read.getUnreadCount() + (topLevel ? step : 0))
                        .setMentionCount(read.getMentionCount() + (mention ? step : 0))
                        .build());
    }

    private void gainChannel(Channel channel, long accessSeq) {
        channels.put(channel.getId(), channel);
        if (me != null) {
            readStates.put(
                    channel.getId(),
                    ReadState.newBuilder()
                            .setChannelId(channel.getId())
                            .setLastReadSeq(accessSeq)
                            .build());
        }
    }

    private void putMember(Member member) {
        members.put(member.getId(), member);
        if (me != null && me.getId().equals(member.getId())) {
            me = member;
        }
    }

    private void putPresence(PresenceEvent presence) {
        if (presence.getStatus() == PresenceStatus.PRESENCE_STATUS_OFFLINE) {
            presences.remove(presence.getMemberId());
        } else {
            presences.put(presence.getMemberId(), presence);
        }
    }

    private void dropRole(String roleId) {
        roles.remove(roleId);
        members.replaceAll((id, member) -> withoutRole(member, roleId));
        me = me == null ? null : withoutRole(me, roleId);
        channels.replaceAll((id, channel) -> channel.toBuilder()
                .clearRoleIds()
                .addAllRoleIds(without(channel.getRoleIdsList(), roleId))
                .build());
    }

    private static Member withoutRole(Member member, String roleId) {
        return member.toBuilder()
                .clearRoleIds()
                .addAllRoleIds(without(member.getRoleIdsList(), roleId))
                .build();
    }

    private static List<String> without(List<String> ids, String dropped) {
        return ids.stream().filter(id -> !id.equals(dropped)).toList();
    }
}
