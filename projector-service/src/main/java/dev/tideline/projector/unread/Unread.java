package dev.tideline.projector.unread;

import dev.tideline.domain.event.MemberSets;
import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.event.Reader;
import dev.tideline.projector.rows.MemberRow;
import dev.tideline.projector.rows.MembershipRow;
import dev.tideline.projector.rows.Progress;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Channels;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.Members;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.visibility.MemberChannels;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Channel;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.MarkReadRequest;
import dev.tideline.v1.Message;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.ReadState;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/** Counts come from three tallies a channel: all top-level messages, each author's, and those that notify each member. */
public final class Unread {
    private static final String TOP_LEVEL = "";

    private Unread() {}

    public static ReadState readState(TenantState state, MemberRow member, String channelId, long accessStart) {
        long lastRead = Channels.memberships(state, member.getNumber())
                .at(channelId)
                .orEmpty()
                .getLastReadSeq();
        return countedFrom(state, member, channelId, Math.max(accessStart, lastRead));
    }

    /** The ids whose mention count a message is in. */
    public static Set<String> notified(Channel channel, Message message) {
        Set<String> ids =
                new LinkedHashSet<>(channel.getDm() ? channel.getMemberIdsList() : message.getMentionIdsList());
        ids.remove(message.getAuthorId());
        return ids;
    }

    public static OperationResponse.Builder markRead(Step step, MarkReadRequest request) {
        TenantState state = step.state();
        MemberRow member = step.viewer().requireMember();
        long upTo = request.getSeq() == 0 ? step.head() : Math.min(request.getSeq(), step.head());
        String named = request.getChannelId();
        if (named.isEmpty()) {
            return markAllRead(
                    step,
                    member,
                    step.resumed().hasMarkRead()
                            ? step.resumed().getMarkRead()
                            : Progress.MarkRead.newBuilder().setUpToSeq(upTo).build());
        }
        String id = step.viewer().seenChannel(named).getId();
        ReadState before = readState(state, member, id, step.viewer().accessStart(id));
        ReadState after = upTo > before.getLastReadSeq() ? countedFrom(state, member, id, upTo) : before;
        announce(step, member, after);
        return Step.response().addReadStates(after);
    }

    /** Goes through the member's channels for as long as the budget lasts. */
    private static OperationResponse.Builder markAllRead(Step step, MemberRow member, Progress.MarkRead from) {
        TenantState state = step.state();
        MemberChannels channels = new MemberChannels(state, member);
        List<String> listed = Channels.listedIds(state);
        OperationResponse.Builder response = Step.response();
        String id = from.getLastChannelId();
        for (int index = from.getNextChannel(); ; index++) {
            id = index < listed.size() ? listed.get(index) : channels.dmAfter(id);
            if (id == null) {
                return response;
            }
            long start = channels.accessStart(id);
            ReadState before = start == Reader.NO_ACCESS ? null : readState(state, member, id, start);
            if (before != null
                    && from.getUpToSeq() > before.getLastReadSeq()
                    && before.getUnreadCount() + before.getMentionCount() > 0) {
                ReadState after = countedFrom(state, member, id, from.getUpToSeq());
                announce(step, member, after);
                response.addReadStates(after);
            }
            if (step.isSpent()) {
                step.suspend(Progress.newBuilder()
                        .setMarkRead(from.toBuilder().setNextChannel(index + 1).setLastChannelId(id)));
                return response;
            }
        }
    }

    /** Tells the members whose mention count an edit, just emitted, has changed. */
    public static void announceEdit(Step step, Channel channel, Message before, Message after) {
        Set<String> was = notified(channel, before);
        Set<String> is = notified(channel, after);
        Stream.concat(was.stream(), is.stream())
                .filter(id -> was.contains(id) != is.contains(id))
                .forEach(id -> {
                    MemberRow member = Members.present(step.state(), id);
                    long start = member == null
                            ? Reader.NO_ACCESS
                            : new MemberChannels(step.state(), member).accessStart(channel.getId());
                    if (member != null && start < after.getCreatedSeq()) {
                        ReadState readState = readState(step.state(), member, channel.getId(), start);
                        if (readState.getLastReadSeq() < after.getCreatedSeq()) {
                            announce(step, member, readState);
                        }
                    }
                });
    }

    public static void applyReadState(Edit edit, Envelope event) {
        ReadState readState = event.getReadState();
        int number = MemberSets.read(event.getAudience().getMemberNumbers()).first();
        Slot<MembershipRow> membership =
                Channels.memberships(edit.state(), number).at(readState.getChannelId());
        edit.put(
                membership,
                membership.orEmpty().toBuilder()
                        .setChannelId(readState.getChannelId())
                        .setLastReadSeq(readState.getLastReadSeq())
                        .build());
    }

    /** Moves a message's counts from its old state to its new one. Null stands for a message that is not live. */
    public static void recount(Edit edit, @Nullable Message before, @Nullable Message after) {
        Message message = Objects.requireNonNullElse(before, after);
        Channel channel =
                Channels.row(edit.state(), message.getChannelId()).orEmpty().getChannel();
        Set<String> was = talliesOf(channel, before);
        Set<String> is = talliesOf(channel, after);
        TenantState contents = Channels.contents(edit.state(), channel.getId());
        was.stream()
                .filter(name -> !is.contains(name))
                .forEach(name -> new Tally(contents, name).remove(edit, message.getCreatedSeq()));
        is.stream()
                .filter(name -> !was.contains(name))
                .forEach(name -> new Tally(contents, name).add(edit, message.getCreatedSeq()));
    }

    private static Set<String> talliesOf(Channel channel, @Nullable Message message) {
        Set<String> names = new HashSet<>();
        if (message != null) {
            notified(channel, message).forEach(id -> names.add(mentioning(id)));
            if (message.getThreadRootId().isEmpty()) {
                names.add(TOP_LEVEL);
                names.add(writtenBy(message.getAuthorId()));
            }
        }
        return names;
    }

    private static ReadState countedFrom(TenantState state, MemberRow member, String channelId, long lastRead) {
        TenantState contents = Channels.contents(state, channelId);
        String id = member.getMember().getId();
        int topLevel = new Tally(contents, TOP_LEVEL).countAfter(lastRead);
        return ReadState.newBuilder()
                .setChannelId(channelId)
                .setLastReadSeq(lastRead)
                .setUnreadCount(topLevel == 0 ? 0 : topLevel - new Tally(contents, writtenBy(id)).countAfter(lastRead))
                .setMentionCount(new Tally(contents, mentioning(id)).countAfter(lastRead))
                .build();
    }

    private static void announce(Step step, MemberRow member, ReadState readState) {
        Audience self =
                Audiences.subset(readState.getChannelId(), MutableRoaringBitmap.bitmapOf(member.getNumber()))
                        .toBuilder()
                        .setMemberId(member.getMember().getId())
                        .build();
        step.emit(step.event(OwnType.READ_STATE_UPDATED, self, readState.getChannelId())
                .setReadState(readState));
    }

    private static String writtenBy(String memberId) {
        return "<" + memberId;
    }

    private static String mentioning(String memberId) {
        return ">" + memberId;
    }
}
