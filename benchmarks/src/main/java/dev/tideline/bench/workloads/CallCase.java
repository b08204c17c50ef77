package dev.tideline.bench.workloads;

import dev.tideline.bench.systems.Call;
import dev.tideline.bench.systems.Encoding;
import java.util.List;
import java.util.function.Function;

/**
 * One method with one size of input. The name starts with the method's. Each write it prepares changes something.
 *
 * @param expected text in every good answer, where a refusal also comes with status 200; for a text stream, its end
 */
record CallCase(String name, int calls, Function<Stage, List<Call>> prepare, Form form, String expected) {
    enum Form {
        UNARY(Encoding.values()),
        JSON(Encoding.JSON),
        SUBSCRIBE(Encoding.values()),
        TEXT_STREAM(Encoding.JSON);

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        final List<Encoding> encodings;

        Form(Encoding... encodings) {
            this.encodings = List.of(encodings);
        }
    }

    static CallCase small(String name, Function<Stage, List<Call>> prepare) {
        return new CallCase(name, 1_000, prepare, Form.UNARY, "");
    }

    static CallCase large(String name, Function<Stage, List<Call>> prepare) {
        return small(name, prepare).times(100);
    }

    CallCase times(int count) {
        return new CallCase(name, count, prepare, form, expected);
    }

    /** Reads are quick, so it takes more of them to use a measurable amount of CPU. */
    CallCase repeated() {
        return times(4 * calls);
    }

    CallCase onlyJson() {
        return new CallCase(name, calls, prepare, Form.JSON, expected);
    }

    CallCase subscribing() {
        return new CallCase(name, calls, prepare, Form.SUBSCRIBE, expected);
    }

    CallCase streamingUntil(String text) {
        return new CallCase(name, calls, prepare, Form.TEXT_STREAM, text);
    }

    CallCase answering(String text) {
        return new CallCase(name, calls, prepare, form, text);
    }
}
