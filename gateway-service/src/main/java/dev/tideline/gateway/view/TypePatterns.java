package dev.tideline.gateway.view;

import dev.tideline.domain.event.Names;
import java.util.List;
import java.util.Set;

/** A list of {@code *}, {@code a.b} and {@code a.*}. */
public record TypePatterns(Set<String> patterns) {
    public static final TypePatterns ALL = new TypePatterns(Set.of("*"));
    private static final int MAX_PATTERNS = 50;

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

    boolean isAll() {
        return patterns.contains("*");
    }

    boolean matches(String type) {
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
