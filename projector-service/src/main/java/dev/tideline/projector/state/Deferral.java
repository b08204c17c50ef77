package dev.tideline.projector.state;

/** Thrown by a decision that must wait for a job to end. Nothing of its operation is applied, and ingest sends it again. */
public final class Deferral extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Deferral() {
        super(null, null, false, false);
    }
}
