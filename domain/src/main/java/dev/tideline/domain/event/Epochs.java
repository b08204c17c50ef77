package dev.tideline.domain.event;

import java.util.SplittableRandom;

/**
 * An epoch is a lineage and a generation. A renewal changes only the generation, so state and history carry over; a
 * tenant that is deleted and made again gets a new lineage.
 */
public final class Epochs {
    public static final int LENGTH = 16;
    private static final int LINEAGE_LENGTH = 10;
    private static final int RADIX = 32;

    private Epochs() {}

    public static String first(SplittableRandom random) {
        return digits(random, LENGTH);
    }

    public static String renewed(String epoch, SplittableRandom random) {
        return lineage(epoch) + digits(random, LENGTH - LINEAGE_LENGTH);
    }

    public static String lineage(String epoch) {
        return epoch.substring(0, LINEAGE_LENGTH);
    }

    public static boolean sameLineage(String one, String other) {
        return one.regionMatches(0, other, 0, LINEAGE_LENGTH);
    }

    private static String digits(SplittableRandom random, int count) {
        StringBuilder digits = new StringBuilder();
        random.ints(count, 0, RADIX).forEach(digit -> digits.append(Character.forDigit(digit, RADIX)));
        return digits.toString();
    }
}
