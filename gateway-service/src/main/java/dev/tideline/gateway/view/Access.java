package dev.tideline.gateway.view;

import java.util.List;

/** One member's grants and channels. */
public interface Access {
    /** The kinds of thing that a member can have access to. */
    enum Kind {
        WORKSPACE,
        BRAND,
        CHANNEL
    }

    /** The seq from which the member sees it, or {@link Reader#NO_ACCESS}. */
    long start(Kind kind, String id);

    List<String> ids(Kind kind);

    /** About how many ids there are of all kinds. */
    int size();
}
