package dev.tideline.domain.shape;

import dev.tideline.domain.event.Names;
import dev.tideline.domain.failure.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The items of a request's list. */
final class Parts {
    private Parts() {}

    /** Checks their count, and then each. A refusal names the item. */
    static <T> List<T> map(String field, List<T> items, int most, UnaryOperator<T> canonical) {
        Names.checkCount(field, items.size(), most);
        List<T> checked = new ArrayList<>(items.size());
        for (T item : items) {
            try {
                checked.add(canonical.apply(item));
            } catch (Refusal refusal) {
                throw refusal.within(field + "[" + checked.size() + "].");
            }
        }
        return checked;
    }
}
