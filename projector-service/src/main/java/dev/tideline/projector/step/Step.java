package dev.tideline.projector.step;

import dev.tideline.domain.event.Epochs;
import dev.tideline.domain.event.OwnType;
import dev.tideline.projector.rows.Progress;
import dev.tideline.projector.state.Edit;
import dev.tideline.projector.state.TenantState;
import dev.tideline.projector.store.Budget;
import dev.tideline.projector.visibility.Viewer;
import dev.tideline.v1.Audience;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.OperationResponse;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One operation as its decision sees it. A decision only reads and emits. Each event is applied as it is emitted, so
 * later reads see it; a refusal at any point undoes them all.
 */
public final class Step {
    private static final int ID_EPOCH_CHARS = 6;

    private final Viewer viewer;
    private final Envelope template;
    private final long clockMs;
    private final Edit edit;
    private final BiConsumer<Edit, Envelope> applier;
    private final List<SavedEvent> events;
    private final Progress resumed;
    private long head;
    private @Nullable Progress suspended;

    /** {@code template} holds what the operation's events share, and the tenant's head as its seq. */
    public Step(
            Viewer viewer,
            Envelope template,
            long clockMs,
            Edit edit,
            BiConsumer<Edit, Envelope> applier,
            List<SavedEvent> events,
            Progress resumed) {
        this.edit = edit;
        this.resumed = resumed;
        this.viewer = viewer;
        this.template = template;
        this.clockMs = clockMs;
        this.applier = applier;
        this.events = events;
        head = template.getSeq();
    }

    public Viewer viewer() {
        return viewer;
    }

    public TenantState state() {
        return viewer.state();
    }

    /** What the operation's events share. */
    public Envelope template() {
        return template;
    }

    /** The events' commit time, which never goes back within a tenant. */
    public long nowMs() {
        return template.getAtMs();
    }

    /** What the clock says. It is behind {@link #nowMs} after it has been set back. */
    public long clockMs() {
        return clockMs;
    }

    public long head() {
        return head;
    }

    public long nextSeq() {
        return head + 1;
    }

    /** An id for what the next event creates. The epoch in it keeps other tenants' ids from meaning anything here. */
    public String newId(char kind) {
        return kind
                + template.getEpoch().substring(Epochs.LENGTH - ID_EPOCH_CHARS)
                + Long.toString(nextSeq(), Character.MAX_RADIX);
    }

    public Envelope.Builder event(String type, Audience audience) {
        return template.toBuilder().setType(type).setAudience(audience);
    }

    public Envelope.Builder event(OwnType type, Audience audience, String objectId) {
        return event(type.typeName(), audience).addObjectIds(objectId);
    }

    public void emit(Envelope.Builder event) {
        Envelope built = event.setSeq(nextSeq()).build();
        applier.accept(edit, built);
        emitEncoded(SavedEvent.of(built));
    }

    /** Runs the applier of events that were emitted encoded. */
    public void apply(Consumer<Edit> ofEncoded) {
        ofEncoded.accept(edit);
    }

    /** Emits an event that has the next seq, without applying it. */
    public void emitEncoded(SavedEvent event) {
        head = event.seq();
        events.add(event);
        state().budget().charge(Budget.EVENT + event.encoded().length);
    }

    /** Whether a decision that works through a list should now {@link #suspend}. */
    public boolean isSpent() {
        return state().budget().isSpent();
    }

    /** Keeps what has been emitted, and has the rest of the operation run as a job in later batches. */
    public void suspend(Progress.Builder next) {
        suspended = next.build();
    }

    /** Where the previous slice stopped. Empty in an operation's first. */
    public Progress resumed() {
        return resumed;
    }

    public @Nullable Progress suspended() {
        return suspended;
    }

    public static OperationResponse.Builder response() {
        return OperationResponse.newBuilder();
    }
}
