package dev.tideline.storage;

import java.util.List;

/** An index's seqs or blocks, searched in one direction. Backwards, each is given as its negative, so that a search always ascends. */
public interface Positions {
    long END = Long.MAX_VALUE;

    /**
     * A position from this one on, with no member between them. It is this one just if that is a member. An intersection may thus
     * give what is no member, which lets its caller stop between two steps. Calls must not go back.
     */
    long seek(long position);

    /** The first member from this position on. */
    default long next(long position) {
        long asked = position;
        for (long reached = seek(asked); reached != asked; reached = asked == END ? END : seek(asked)) {
            asked = reached;
        }
        return asked;
    }

    static Positions any(List<? extends Positions> parts) {
        return parts.size() == 1
                ? parts.get(0)
                : position -> {
                    long nearest = END;
                    for (int index = 0; index < parts.size() && nearest != position; index++) {
                        nearest = Math.min(nearest, parts.get(index).seek(position));
                    }
                    return nearest;
                };
    }

    /** Each part leaps to where the one before has come, so the rarest sets the cost. */
    static Positions all(List<? extends Positions> parts) {
        return parts.size() == 1
                ? parts.get(0)
                : position -> {
                    long reached = position;
                    for (int index = 0; index < parts.size() && reached != END; index++) {
                        reached = parts.get(index).seek(reached);
                    }
                    return reached;
                };
    }
}
