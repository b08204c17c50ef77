package dev.tideline.domain.event;

import dev.tideline.v1.Match;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A list of {@code *}, {@code a.b} and {@code a.*}. */
public record TypePatterns(Set<String> patterns) {
    public static final TypePatterns ALL = new TypePatterns(Set.of("*"));
    public static final int MAX_PATTERNS = 50;

    /** A type may have 64 words, and each prefix that is indexed is a row to write. */
    public static final int INDEXED_WORDS = 3;

    public static TypePatterns parse(String parameter, List<String> patterns) {
        Names.checkCount(parameter, patterns.size(), MAX_PATTERNS);
        for (String pattern : patterns) {
            boolean valid = pattern.endsWith(".*")
                    ? Names.dottedWords(pattern.substring(0, pattern.length() - 2)) > 0
                    : pattern.equals("*") || Names.dottedWords(pattern) > 1;
            if (!valid) {
                throw Names.wrong(parameter, "*, a type such as order.created, or a prefix such as order.*", pattern);
            }
        }
        return new TypePatterns(Set.copyOf(patterns));
    }

    /** What an index files a type under: itself, and then the shorter of the {@code prefix.*} that match it. */
    public static List<String> indexedFor(String type) {
        List<String> patterns = new ArrayList<>(List.of(type));
        for (int dot = type.indexOf('.');
                dot >= 0 && patterns.size() <= INDEXED_WORDS;
                dot = type.indexOf('.', dot + 1)) {
            patterns.add(type.substring(0, dot) + ".*");
        }
        return patterns;
    }

    /** A match's types, of which none means all. They have been checked. */
    public static TypePatterns of(Match match) {
        return match.getTypesCount() == 0 ? ALL : new TypePatterns(new LinkedHashSet<>(match.getTypesList()));
    }

    public boolean isAll() {
        return patterns.contains("*");
    }

    public boolean matches(String type) {
        for (String pattern : patterns) {
            if (pattern.endsWith("*")
                    ? type.regionMatches(0, pattern, 0, pattern.length() - 1)
                    : type.equals(pattern)) {
                return true;
            }
        }
        return false;
    }
}
