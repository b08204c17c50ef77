package dev.tideline.gateway.feed;

import dev.tideline.gateway.view.ReaderView;
import dev.tideline.gateway.view.Selection;
import dev.tideline.gateway.view.TypePatterns;
import dev.tideline.internal.ViewQuery;
import dev.tideline.runtime.event.EventId;
import dev.tideline.runtime.event.Names;
import dev.tideline.runtime.failure.Refusal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The checked parameters of {@code events.list}. {@code cursor} is {@code after} or, going backwards, {@code before}. */
public record FeedQuery(
        @Nullable EventId cursor,
        boolean newestFirst,
        boolean fromNow,
        TypePatterns types,
        int limit,
        ViewQuery scopes,
        Duration maxWait) {
    private static final Set<String> PARAMETERS = new TreeSet<>(
            List.of("after", "before", "brand", "from_now", "limit", "newest_first", "types", "wait", "workspace"));
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,9}");
    private static final int USUAL_LIMIT = 100;
    private static final int MAX_LIMIT = 200;
    private static final int MAX_WAIT_SECONDS = 30;

    public static FeedQuery parse(Map<String, List<String>> parameters) {
        for (String name : parameters.keySet()) {
            if (!PARAMETERS.contains(name)) {
                throw Refusal.invalid(Refusal.quote(name) + " is not a parameter of the feed; they are "
                        + String.join(", ", PARAMETERS));
            }
        }
        String after = single(parameters, "after");
        String before = single(parameters, "before");
        boolean newestFirst = flag(parameters, "newest_first");
        boolean fromNow = flag(parameters, "from_now");
        if (fromNow && !(after + before).isEmpty()) {
            throw Refusal.invalid("from_now cannot go with after or before");
        }
        if (newestFirst ? !after.isEmpty() : !before.isEmpty()) {
            throw Refusal.invalid(
                    newestFirst ? "after cannot go with newest_first: use before" : "before needs newest_first");
        }
        List<String> types = parameters.getOrDefault("types", List.of()).stream()
                .flatMap(value -> Arrays.stream(value.split(",", -1)))
                .map(String::strip)
                .filter(pattern -> !pattern.isEmpty())
                .toList();
        return new FeedQuery(
                (after + before).isEmpty() ? null : EventId.parse(newestFirst ? "before" : "after", after + before),
                newestFirst,
                fromNow,
                types.isEmpty() ? TypePatterns.ALL : TypePatterns.parse("types", types),
                number(parameters, "limit", USUAL_LIMIT, 1, MAX_LIMIT),
                ViewQuery.newBuilder()
                        .setBrandId(Names.optionalUuid("brand", single(parameters, "brand")))
                        .setWorkspaceId(Names.optionalUuid("workspace", single(parameters, "workspace")))
                        .build(),
                Duration.ofSeconds(number(parameters, "wait", 0, 0, MAX_WAIT_SECONDS)));
    }

    public Selection selection(ReaderView view) {
        return new Selection(view, types, false, scopes.getWorkspaceId(), scopes.getBrandId());
    }

    private static String single(Map<String, List<String>> parameters, String name) {
        String found = "";
        for (String value : parameters.getOrDefault(name, List.of())) {
            if (!found.isEmpty() && !value.isEmpty()) {
                throw Refusal.invalid(name + " is given more than once");
            }
            found += value;
        }
        return found;
    }

    private static boolean flag(Map<String, List<String>> parameters, String name) {
        String value = single(parameters, name);
        if (!value.isEmpty() && !value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw Names.wrong(name, "true or false", value);
        }
        return Boolean.parseBoolean(value);
    }

    private static int number(Map<String, List<String>> parameters, String name, int usual, int least, int most) {
        String value = single(parameters, name);
        if (value.isEmpty()) {
            return usual;
        }
        if (!NUMBER.matcher(value).matches() || Integer.parseInt(value) < least || Integer.parseInt(value) > most) {
            throw Names.wrong(name, "a whole number from " + least + " to " + most, value);
        }
        return Integer.parseInt(value);
    }
}
