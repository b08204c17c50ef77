package dev.tideline.projector.store;

/** The store itself failed. No operation is at fault, so nothing may answer it and go on. */
public final class StoreFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final RuntimeException original;

    public StoreFailure(RuntimeException original) {
        super(original);
        this.original = original;
    }

    public RuntimeException original() {
        return original;
    }
}
