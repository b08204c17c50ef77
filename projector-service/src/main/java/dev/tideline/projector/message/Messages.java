package dev.tideline.projector.message;

import com.google.protobuf.MessageLite;
import com.google.protobuf.StringValue;
import dev.tideline.projector.rows.IdRow;
import dev.tideline.projector.rows.Mark;
import dev.tideline.projector.rows.SeqRow;
import dev.tideline.projector.rows.TextReference;
import dev.tideline.projector.state.Channels;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.ErasedSeqs;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.Slot;
import dev.tideline.projector.store.Table;
import dev.tideline.projector.unread.Unread;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Message;
import dev.tideline.v1.ReactionChange;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows about messages, and the events that change them. */
public final class Messages {
    /** From this length on, the tail keeps a text apart from its events. */
    public static final int LONG_TEXT_CHARS = 1024;

    /** What ListMessages gives, newest first. */
    private static final Table<Message> LISTED = Table.uncached('l', Message.getDefaultInstance());
    /** Deleted messages with no replies, kept apart so that history need not step over them. */
    private static final Table<Message> UNLISTED = Table.uncached('u', Message.getDefaultInstance());
    /** The events after its creation that hold a message's text. */
    private static final Table<SeqRow> UPDATED_AT = Table.uncached('U', SeqRow.getDefaultInstance());

    private static final Table<Mark> REACTORS = Table.uncached('x', Mark.getDefaultInstance());
    private static final Table<IdRow> AUTHORED = Table.uncached('a', IdRow.getDefaultInstance());

    /** The long texts that the tail's events hold, by message and digest, and the last event that holds each. */
    private static final Table<StringValue> TEXTS = Table.uncached('V', StringValue.getDefaultInstance());

    private static final Table<SeqRow> TEXT_LAST_USES = Table.uncached('W', SeqRow.getDefaultInstance());

    private Messages() {}

    public static boolean isLive(TenantState state, String id) {
        Message message = find(state, MessageId.parse(id));
        return message != null && !message.getDeleted();
    }

    public static Slot<StringValue> text(TenantState state, TextReference reference) {
        return textSlot(state, TEXTS, reference);
    }

    public static Slot<SeqRow> textLastUse(TenantState state, TextReference reference) {
        return textSlot(state, TEXT_LAST_USES, reference);
    }

    /** A thread's replies, or the top-level messages when {@code rootSeq} is 0. */
    static Slot<Message> history(TenantState state, String channelId, long rootSeq) {
        return Channels.contents(state, channelId).in(LISTED).at(rootSeq);
    }

    static long newestFirst(long seq) {
        return Long.MAX_VALUE - seq;
    }

    static @Nullable Message find(TenantState state, MessageId id) {
        if (!Channels.row(state, id.channelId()).exists()) {
            return null;
        }
        Message listed = slot(state, LISTED, id).find();
        return listed != null ? listed : slot(state, UNLISTED, id).find();
    }

    static Slot<Mark> reactor(TenantState state, MessageId id, ReactionChange reaction) {
        return slot(state, REACTORS, id).at(reaction.getEmoji()).at(reaction.getMemberId());
    }

    /** The seqs of the events that repeat a message's text; empty if they are too many to list. */
    static Optional<List<Long>> updatesOf(TenantState state, Message message) {
        MessageId id = MessageId.parse(message.getId());
        return !wasUpdated(message) ? Optional.of(List.of()) : ErasedSeqs.filedUnder(slot(state, UPDATED_AT, id));
    }

    /** A member's live messages, and those that went with their channel. */
    public static Slot<IdRow> authoredBy(TenantState state, String memberId) {
        return state.in(AUTHORED).at(memberId);
    }

    public static void applyCreated(Edit edit, Envelope event) {
        Message message = event.getMessage().getMessage();
        MessageId id = MessageId.parse(message.getId());
        edit.put(slot(edit.state(), LISTED, id), message);
        edit.put(
                authoredBy(edit.state(), message.getAuthorId()).at(id.seq()),
                IdRow.newBuilder().setId(message.getId()).build());
        Unread.recount(edit, null, message);
        countReply(edit, id, 1);
    }

    public static void applyUpdated(Edit edit, Envelope event) {
        TenantState state = edit.state();
        Message message = event.getMessage().getMessage();
        MessageId id = MessageId.parse(message.getId());
        if (message.getDeleted()) {
            // A root's new reply count. It is in no tally, and has no text to erase.
            keep(edit, id, message);
            return;
        }
        Unread.recount(edit, slot(state, LISTED, id).orEmpty(), message);
        edit.put(slot(state, LISTED, id), message);
        edit.put(
                slot(state, UPDATED_AT, id).at(event.getSeq()),
                SeqRow.newBuilder().setSeq(event.getSeq()).build());
        ReactionChange reaction = event.getMessage().getReaction();
        if (reaction.getAdded()) {
            edit.put(reactor(state, id, reaction), Mark.getDefaultInstance());
        } else if (event.getMessage().hasReaction()) {
            edit.delete(reactor(state, id, reaction));
        }
    }

    public static void applyDeleted(Edit edit, Envelope event) {
        TenantState state = edit.state();
        Message message = event.getMessage().getMessage();
        MessageId id = MessageId.parse(message.getId());
        Message before = slot(state, LISTED, id).orEmpty();
        Unread.recount(edit, message, null);
        keep(edit, id, message);
        edit.delete(authoredBy(state, message.getAuthorId()).at(id.seq()));
        if (wasUpdated(before) || before.getText().length() >= LONG_TEXT_CHARS) {
            List.of(UPDATED_AT, REACTORS, TEXTS, TEXT_LAST_USES).forEach(table -> edit.discard(slot(state, table, id)));
        }

        countReply(edit, id, -1);
    }

    private static boolean wasUpdated(Message message) {
        return message.getSeq() > message.getCreatedSeq();
    }

    /** The count moves with the reply's event, and the root's own then tells of it. */
    private static void countReply(Edit edit, MessageId reply, int delta) {
        if (reply.rootSeq() != 0) {
            Message root = slot(edit.state(), LISTED, reply.root()).orEmpty();
            keep(
                    edit,
                    reply.root(),
                    root.toBuilder().setReplyCount(root.getReplyCount() + delta).build());
        }
    }

    private static void keep(Edit edit, MessageId id, Message message) {
        if (message.getDeleted() && message.getReplyCount() == 0) {
            edit.delete(slot(edit.state(), LISTED, id));
            edit.put(slot(edit.state(), UNLISTED, id), message);
        } else {
            edit.put(slot(edit.state(), LISTED, id), message);
        }
    }

    private static <V extends MessageLite> Slot<V> slot(TenantState state, Table<V> table, MessageId id) {
        return Channels.contents(state, id.channelId())
                .in(table)
                .at(id.rootSeq())
                .at(newestFirst(id.seq()));
    }

    private static <V extends MessageLite> Slot<V> textSlot(
            TenantState state, Table<V> table, TextReference reference) {
        Slot<V> ofMessage = slot(state, table, MessageId.parse(reference.getMessageId()));
        return ofMessage.moved(ofMessage.key().plus(reference.getDigest().toByteArray()));
    }
}
