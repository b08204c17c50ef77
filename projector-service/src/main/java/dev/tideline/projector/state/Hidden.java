package dev.tideline.projector.state;

import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;

/** A {@code not_found} for what exists but is not the caller's to see. To the caller it is like any other. */
public final class Hidden extends Refusal {
    private static final long serialVersionUID = 1;

    private Hidden(String message) {
        super(Code.NOT_FOUND, message, 0);
    }

    /** The same words whether the thing is missing or hidden. */
    public static Refusal notFound(String kind, String id, boolean exists) {
        String message = kind + " " + quote(id) + " was not found";
        return exists ? new Hidden(message) : Code.NOT_FOUND.because(message);
    }

    /** Whether a refusal is for the caller's access, and not for the state of things. */
    public static boolean deniesAccess(Refusal refusal) {
        return refusal instanceof Hidden || refusal.code() == Code.PERMISSION_DENIED;
    }

    @Override
    public Refusal within(String prefix) {
        return new Hidden(prefix + getMessage());
    }
}
