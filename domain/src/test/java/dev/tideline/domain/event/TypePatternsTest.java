package dev.tideline.domain.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.Refusal;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypePatternsTest {
    private static final Pattern VALID = Pattern.compile("\\*|([a-z][a-z0-9_]*\\.)+(\\*|[a-z][a-z0-9_]*)");

    @ParameterizedTest
    @CsvSource({
        "*,a.b,true",
        "a.*,a.b,true",
        "a.*,a.b.c,true",
        "a.*,ab.c,false",
        "a.b.*,a.b,false",
        "a.b,a.b,true",
        "a.b,a.b.c,false",
        "a.b,a.bc,false"
    })
    void matchesWholeWords(String pattern, String type, boolean matches) {
        assertThat(TypePatterns.parse("types", List.of(pattern)).matches(type)).isEqualTo(matches);
    }

    @Test
    void takesUpToFifty() {
        assertThat(TypePatterns.parse("types", Collections.nCopies(50, "a.b")).patterns())
                .containsExactly("a.b");
        assertThatThrownBy(() -> TypePatterns.parse("types", Collections.nCopies(51, "a.b")))
                .hasMessageContaining("50");
    }

    @Property(tries = 5000, seed = "1")
    void acceptsJustTheGrammar(
            @ForAll @Chars({'a', 'z', '.', '*', '_', '1', 'A', '\u00e9'}) @StringLength(max = 5) String text) {
        if (VALID.matcher(text).matches()) {
            assertThat(TypePatterns.parse("types", List.of(text)).patterns()).containsExactly(text);
        } else {
            assertThatThrownBy(() -> TypePatterns.parse("types", List.of(text))).isInstanceOf(Refusal.class);
        }
    }
}
