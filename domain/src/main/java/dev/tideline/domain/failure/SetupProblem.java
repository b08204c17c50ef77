package dev.tideline.domain.failure;

/** Something that the operator must put right. Its message is the whole story, so it is printed as one line. */
public final class SetupProblem extends RuntimeException {
    private static final long serialVersionUID = 1;

    public SetupProblem(String message) {
        super(message);
    }
}
