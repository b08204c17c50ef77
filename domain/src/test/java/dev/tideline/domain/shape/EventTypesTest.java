package dev.tideline.domain.shape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tideline.domain.event.Names;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventTypesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OrderPlaced           | lower-case        | try order.placed
            OrderLineAdded        | lower-case        | try order_line.added
            ORDER_PLACED          | lower-case        | try order.placed
            ObjectCreated:Put     | lower-case        | try object_created.put
            com.shop.PDFRendered  | lower-case        | try com.shop.pdf_rendered
            orders/create         | only a to z       | try orders.create
            order-placed          | only a to z       | try order.placed
            order_placed          | two or more words | try order.placed
            order.placed.2        | start each word   | try order.placed_2
            order..placed         | start each word   | try order.placed
            created               | two or more words | order.created is an example
            MessageCreated        | lower-case        | order.created is an example
            message.created       | reserved          | app.message.created
            tideline.order.placed | reserved          | start with 'tideline.'
            """)
    void aRefusalNamesTheRuleAndASpelling(String type, String rule, String advice) {
        assertThatThrownBy(() -> EventTypes.check(type))
                .hasMessageContaining(rule)
                .hasMessageEndingWith(advice);
    }

    @Property(tries = 3000, seed = "1")
    void whatIsSuggestedIsTaken(
            @ForAll @Chars({'a', 'B', '7', '_', '.', '-', '/', ' ', 'é'}) @StringLength(max = 9) String type) {
        Throwable refusal = catchThrowable(() -> EventTypes.check(type));
        String[] advice = refusal == null ? new String[0] : refusal.getMessage().split(": try ", -1);

        assertThat(advice.length < 2 || Names.dottedWords(advice[1]) > 1)
                .as("%s", refusal)
                .isTrue();
    }
}
