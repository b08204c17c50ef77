package dev.tideline.projector.tail;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.StringValue;
import dev.tideline.domain.event.Erasures;
import dev.tideline.domain.wire.Digests;
import dev.tideline.domain.wire.Wire;
import dev.tideline.projector.message.Messages;
import dev.tideline.projector.rows.SeqRow;
import dev.tideline.projector.rows.TailChunkRow;
import dev.tideline.projector.rows.TextReference;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.step.SavedEvent;
import dev.tideline.projector.store.Slot;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Message;
import java.util.List;

/** Keeps a long message text once for the tail, however many reactions and replies repeat it in their events. */
final class TailTexts {

    private TailTexts() {}

    /** The event as the tail keeps it. If that is without its text, the reference to the text is added to the list. */
    static ByteString setApart(Edit edit, SavedEvent saved, List<TextReference> references) {
        Message message = saved.origin().getMessage().getMessage();
        if (message.getText().length() < Messages.LONG_TEXT_CHARS) {
            return saved.withoutBulk();
        }
        // It may have been deleted later in the same batch.
        if (Messages.isLive(edit.state(), message.getId())) {
            TextReference reference = TextReference.newBuilder()
                    .setSeq(saved.seq())
                    .setMessageId(message.getId())
                    .setDigest(Digests.sha256(message.getText().getBytes(UTF_8)))
                    .build();
            Slot<SeqRow> lastUse = Messages.textLastUse(edit.state(), reference);
            if (!lastUse.exists()) {
                edit.put(Messages.text(edit.state(), reference), StringValue.of(message.getText()));
            }
            edit.put(lastUse, SeqRow.newBuilder().setSeq(saved.seq()).build());
            references.add(reference);
        }
        return Erasures.strip(saved.origin()).toByteString();
    }

    /** An event of the chunk with its text back, unless that has been erased. */
    static ByteString restore(TenantState state, TailChunkRow chunk, long seq, ByteString event) {
        for (TextReference reference : chunk.getTextsList()) {
            if (reference.getSeq() == seq && Messages.isLive(state, reference.getMessageId())) {
                Envelope.Builder whole = Wire.decode(Envelope.parser(), event).toBuilder();
                whole.getMessageBuilder()
                        .getMessageBuilder()
                        .setText(Messages.text(state, reference).orEmpty().getValue());
                return whole.build().toByteString();
            }
        }
        return event;
    }

    /** The text goes with the last event that has it. */
    static void release(Edit edit, TextReference reference) {
        Slot<SeqRow> lastUse = Messages.textLastUse(edit.state(), reference);
        if (lastUse.orEmpty().getSeq() == reference.getSeq()) {
            edit.delete(lastUse);
            edit.delete(Messages.text(edit.state(), reference));
        }
    }
}
