package dev.tideline.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.v1.Channel;
import dev.tideline.v1.Event;
import dev.tideline.v1.GetStateResponse;
import dev.tideline.v1.Member;
import dev.tideline.v1.Message;
import dev.tideline.v1.PresenceEvent;
import dev.tideline.v1.PresenceStatus;
import dev.tideline.v1.ReadState;
import dev.tideline.v1.Role;
import org.junit.jupiter.api.Test;

class MemberStateTest {
    private static final Member ME =
            Member.newBuilder().setId("me").addRoleIds("r").build();

    private final MemberState state = new MemberState(GetStateResponse.newBuilder()
            .setSeq(10)
            .setMe(ME)
            .addMembers(ME)
            .addRoles(Role.newBuilder().setId("r"))
            .addChannels(Channel.newBuilder().setId("c").addRoleIds("r"))
            .addChannels(Channel.newBuilder().setId("dm").setDm(true))
            .addReadStates(read("c", 5, 0, 0))
            .addReadStates(read("dm", 5, 0, 0))
            .build());

    @Test
    void countsTopLevelMessagesAndMentionsByOthers() {
        state.apply(at(11).setMessageCreated(message("c", 11)).build());
        state.apply(
                at(12).setMessageCreated(message("c", 12).addMentionIds("me")).build());
        state.apply(
                at(13).setMessageCreated(message("c", 13).setThreadRootId("m").addMentionIds("me"))
                        .build());
        state.apply(
                at(14).setMessageCreated(message("c", 14).setThreadRootId("m")).build());
        state.apply(at(15).setMessageCreated(message("c", 15).setAuthorId("me").addMentionIds("me"))
                .build());
        state.apply(
                at(16).setMessageCreated(message("dm", 16).addMentionIds("me")).build());
        state.apply(
                at(17).setMessageCreated(message("dm", 17).setThreadRootId("m")).build());

        assertThat(state.readStates()).containsExactly(read("c", 5, 2, 2), read("dm", 5, 1, 2));
    }

    @Test
    void countsDownOnlyForMessagesThatWereUnread() {
        state.apply(at(11).setReadState(read("c", 7, 2, 1)).build());
        state.apply(
                at(12).setMessageDeleted(message("c", 7).addMentionIds("me")).build());
        state.apply(
                at(13).setMessageUpdated(message("c", 9).addMentionIds("me")).build());
        state.apply(
                at(14).setMessageDeleted(message("c", 8).addMentionIds("me")).build());

        assertThat(state.readState("c")).contains(read("c", 7, 1, 0));
    }

    @Test
    void aRegainedChannelStartsAfresh() {
        state.apply(at(11).setMessageCreated(message("c", 11)).build());
        state.apply(at(12).setChannelDeleted("c").build());
        assertThat(state.channel("c")).isEmpty();
        assertThat(state.readState("c")).isEmpty();

        state.apply(at(20).setChannelCreated(Channel.newBuilder().setId("c")).build());
        assertThat(state.readState("c")).contains(read("c", 20, 0, 0));
    }

    @Test
    void aDeletedRoleLeavesMembersAndChannels() {
        state.apply(at(11).setRoleDeleted("r").build());

        assertThat(state.roles()).isEmpty();
        assertThat(state.me().orElseThrow().getRoleIdsList()).isEmpty();
        assertThat(state.member("me")).isEqualTo(state.me());
        assertThat(state.channel("c").orElseThrow().getRoleIdsList()).isEmpty();
    }

    @Test
    void ignoresWhatTheSnapshotHoldsAndResumesFromHeartbeats() {
        assertThat(state.apply(at(10).setMessageCreated(message("c", 10)).build()))
                .isFalse();
        state.apply(at(0).setHeartbeat(true).setResumeSeq(3).build());
        state.apply(at(0).setResync(true).setResumeSeq(99).build());
        assertThat(state.seq()).isEqualTo(10);

        state.apply(at(0).setHeartbeat(true).setResumeSeq(40).build());
        assertThat(state.seq()).isEqualTo(40);
        assertThat(state.readState("c")).contains(read("c", 5, 0, 0));
    }

    @Test
    void keepsOnlyThePresent() {
        PresenceEvent.Builder other = PresenceEvent.newBuilder().setMemberId("other");
        state.apply(at(0).setPresence(other.setStatus(PresenceStatus.PRESENCE_STATUS_AWAY))
                .build());
        assertThat(state.presences()).containsExactly(other.build());

        state.apply(at(0).setPresence(other.setStatus(PresenceStatus.PRESENCE_STATUS_OFFLINE))
                .build());
        assertThat(state.presences()).isEmpty();
    }

    private static Event.Builder at(long seq) {
        return Event.newBuilder().setSeq(seq);
    }

    private static Message.Builder message(String channelId, long createdSeq) {
        return Message.newBuilder().setChannelId(channelId).setAuthorId("other").setCreatedSeq(createdSeq);
    }

    private static ReadState read(String channelId, long lastReadSeq, int unread, int mentions) {
        return ReadState.newBuilder()
                .setChannelId(channelId)
                .setLastReadSeq(lastReadSeq)
                .setUnreadCount(unread)
                .setMentionCount(mentions)
                .build();
    }
}
