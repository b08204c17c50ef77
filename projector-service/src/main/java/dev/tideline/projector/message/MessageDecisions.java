package dev.tideline.projector.message;

import dev.tideline.domain.event.Names;
import dev.tideline.domain.event.OwnType;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.projector.rows.IdRow;
import dev.tideline.projector.rows.Progress;
import dev.tideline.projector.state.Audiences;
import dev.tideline.projector.state.Hidden;
import dev.tideline.projector.step.Step;
import dev.tideline.projector.store.Garbage;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.unread.Unread;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.storage.Key;
import dev.tideline.v1.DeleteMessageRequest;
import dev.tideline.v1.EditMessageRequest;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import dev.tideline.v1.Message;
import dev.tideline.v1.MessageChange;
import dev.tideline.v1.OperationResponse;
import dev.tideline.v1.Permission;
import dev.tideline.v1.Reaction;
import dev.tideline.v1.ReactionChange;
import dev.tideline.v1.SendMessageRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Sending, editing, deleting and reacting. */
public final class MessageDecisions {
    private static final Pattern MENTION = Pattern.compile("<@(" + Names.MEMBER_ID + ")>");
    private static final int MAX_MENTIONS = 1000;
    private static final int MAX_REACTIONS = 100;

    private MessageDecisions() {}

    public static OperationResponse.Builder send(Step step, SendMessageRequest request) {
        String channelId = step.viewer().seenChannel(request.getChannelId()).getId();
        long rootSeq =
                request.getThreadRootId().isEmpty() ? 0 : root(step.viewer(), channelId, request.getThreadRootId());
        MessageId id = new MessageId(channelId, rootSeq, step.nextSeq());
        Message.Builder draft = Message.newBuilder()
                .setId(id.toString())
                .setChannelId(channelId)
                .setAuthorId(step.viewer().subject())
                .setThreadRootId(request.getThreadRootId())
                .setCreatedSeq(id.seq())
                .setCreatedAtMs(step.nowMs());
        Message message = emit(step, event(step, OwnType.MESSAGE_CREATED, withText(draft, request.getText())));
        announceReplyCount(step, id);
        return Step.response().setMessage(message);
    }

    public static OperationResponse.Builder edit(Step step, EditMessageRequest request) {
        Message before = live(step.viewer(), request.getId());
        Viewer.require(before.getAuthorId().equals(step.viewer().subject()), "the author");
        if (before.getText().equals(request.getText())) {
            return Step.response().setMessage(before);
        }
        Message.Builder draft = withText(before.toBuilder(), request.getText()).setEditedAtMs(step.nowMs());
        Message after = emit(step, event(step, OwnType.MESSAGE_UPDATED, draft).addChangedFields("text"));
        Unread.announceEdit(step, step.viewer().seenChannel(after.getChannelId()), before, after);
        return Step.response().setMessage(after);
    }

    public static OperationResponse.Builder delete(Step step, DeleteMessageRequest request) {
        Message message = seen(step.viewer(), request.getId());
        boolean own = message.getAuthorId().equals(step.viewer().subject());
        // Nobody moderates a DM.
        boolean moderates = step.viewer().holds(Permission.PERMISSION_MODERATOR)
                && !step.viewer().seenChannel(message.getChannelId()).getDm();
        Viewer.require(own || moderates, "the author or the channel's moderator");
        return Step.response().setMessage(message.getDeleted() ? message : remove(step, message));
    }

    public static OperationResponse.Builder react(Step step, String messageId, String emoji, boolean add) {
        Message before = live(step.viewer(), messageId);
        ReactionChange.Builder reaction =
                ReactionChange.newBuilder().setMemberId(step.viewer().subject()).setAdded(add);
        // A store of format 2 may hold one emoji under several spellings.
        List<String> spellings = EmojiSpellings.among(before.getReactionsList(), emoji);
        List<String> own = spellings.stream()
                .filter(spelling -> Messages.reactor(
                                step.state(),
                                MessageId.parse(messageId),
                                reaction.setEmoji(spelling).build())
                        .exists())
                .toList();
        if (add && own.isEmpty()) {
            return Step.response()
                    .setMessage(changeReaction(
                            step,
                            before,
                            reaction.setEmoji(spellings.isEmpty() ? emoji : spellings.get(0))
                                    .build()));
        }
        Message after = before;
        for (String spelling : add ? List.<String>of() : own) {
            after = changeReaction(step, after, reaction.setEmoji(spelling).build());
        }
        return Step.response().setMessage(after);
    }

    private static Message changeReaction(Step step, Message before, ReactionChange reaction) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        before.getReactionsList().forEach(existing -> counts.put(existing.getEmoji(), existing.getCount()));
        counts.merge(reaction.getEmoji(), reaction.getAdded() ? 1 : -1, Integer::sum);
        counts.remove(reaction.getEmoji(), 0);
        if (counts.size() > MAX_REACTIONS) {
            throw Refusal.invalid("a message may have at most " + MAX_REACTIONS + " distinct reactions");
        }
        Message.Builder draft = before.toBuilder().clearReactions();
        counts.forEach((name, count) ->
                draft.addReactions(Reaction.newBuilder().setEmoji(name).setCount(count)));
        Envelope.Builder event = event(step, OwnType.MESSAGE_UPDATED, draft).addChangedFields("reactions");
        event.getMessageBuilder().setReaction(reaction);
        return emit(step, event);
    }

    /** Deletes a member's messages for as long as the budget lasts, and tells whether that was all of them. */
    public static boolean deleteAuthoredBy(Step step, String memberId, Progress.MemberErasure.Builder next) {
        Slot<IdRow> authored = Messages.authoredBy(step.state(), memberId);
        Key from = authored.at(next.getNextMessageSeq()).key().orLater(Garbage.firstLive(authored));
        for (Map.Entry<Key, IdRow> row : authored.from(from)) {
            MessageId id = MessageId.parse(row.getValue().getId());
            Message message = Messages.find(step.state(), id);
            // Else it went with its channel.
            if (message != null) {
                remove(step, message);
            }
            next.setNextMessageSeq(id.seq() + 1);
            if (step.isSpent()) {
                return false;
            }
        }
        return true;
    }

    /** The message, deleted or not, whose channel the viewer must see. */
    static Message seen(Viewer viewer, String id) {
        Message message = Messages.find(viewer.state(), MessageId.parse(id));
        if (message == null || !viewer.sees(Audiences.channel(message.getChannelId()))) {
            throw Hidden.notFound("message", id, message != null);
        }
        return message;
    }

    static long rootSeq(Message root, String channelId) {
        if (!root.getChannelId().equals(channelId) || !root.getThreadRootId().isEmpty()) {
            throw Refusal.invalid("thread_root_id must be a top-level message of the same channel");
        }
        return root.getCreatedSeq();
    }

    private static long root(Viewer viewer, String channelId, String rootId) {
        return rootSeq(live(viewer, rootId), channelId);
    }

    private static Message live(Viewer viewer, String id) {
        Message message = seen(viewer, id);
        if (message.getDeleted()) {
            throw Hidden.notFound("message", id, false);
        }
        return message;
    }

    private static Message remove(Step step, Message message) {
        MessageId id = MessageId.parse(message.getId());
        Erasure.Builder order = Erasure.newBuilder().setSinceMs(message.getCreatedAtMs());
        Messages.updatesOf(step.state(), message)
                .ifPresentOrElse(
                        seqs -> order.addSeqs(id.seq()).addAllSeqs(seqs), () -> order.setMessageId(message.getId()));
        Message deleted = emit(
                step,
                event(
                                step,
                                OwnType.MESSAGE_DELETED,
                                message.toBuilder().clearText().clearReactions().setDeleted(true))
                        .setErasure(order));
        announceReplyCount(step, id);
        return deleted;
    }

    private static void announceReplyCount(Step step, MessageId reply) {
        Message root = reply.rootSeq() == 0 ? null : Messages.find(step.state(), reply.root());
        if (root != null) {
            emit(step, event(step, OwnType.MESSAGE_UPDATED, root.toBuilder()).addChangedFields("reply_count"));
        }
    }

    private static Message.Builder withText(Message.Builder message, String text) {
        List<String> mentions = text.contains("<@")
                ? MENTION.matcher(text)
                        .results()
                        .map(mention -> mention.group(1))
                        .distinct()
                        .toList()
                : List.of();
        if (mentions.size() > MAX_MENTIONS) {
            throw Refusal.invalid("text has more than the limit of 1,000 mentions");
        }
        return message.setText(text).clearMentionIds().addAllMentionIds(mentions);
    }

    private static Envelope.Builder event(Step step, OwnType type, Message.Builder message) {
        return step.event(type, Audiences.channel(message.getChannelId()), message.getId())
                .setMessage(MessageChange.newBuilder().setMessage(message.setSeq(step.nextSeq())));
    }

    private static Message emit(Step step, Envelope.Builder event) {
        step.emit(event);
        return event.getMessage().getMessage();
    }
}
