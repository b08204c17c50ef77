package dev.tideline.transport.http;

import dev.tideline.domain.event.Names;
import dev.tideline.domain.failure.Refusal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A request's query parameters. An empty value is an absent one, and a refusal names the parameter. */
public record Parameters(Map<String, List<String>> values) {
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");

    public void allowOnly(String owner, List<String> names) {
        for (String name : values.keySet()) {
            if (!names.contains(name)) {
                throw Refusal.invalid(Refusal.quote(name) + " is not a parameter of " + owner + "; they are "
                        + String.join(", ", names));
            }
        }
    }

    public Parameters with(String name, String value) {
        Map<String, List<String>> changed = new HashMap<>(values);
        changed.put(name, List.of(value));
        return new Parameters(changed);
    }

    public Parameters without(String... names) {
        Map<String, List<String>> rest = new HashMap<>(values);
        Arrays.stream(names).forEach(rest::remove);
        return new Parameters(rest);
    }

    /** Empty when absent. */
    public String single(String name) {
        String found = "";
        for (String value : values.getOrDefault(name, List.of())) {
            if (!found.isEmpty() && !value.isEmpty()) {
                throw Refusal.invalid(name + " is given more than once");
            }
            found += value;
        }
        return found;
    }

    /** Repeated, separated by commas, or both. */
    public List<String> list(String name) {
        return values.getOrDefault(name, List.of()).stream()
                .flatMap(value -> Arrays.stream(value.split(",", -1)))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    public boolean flag(String name) {
        String value = single(name);
        if (!value.isEmpty() && !value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw Names.wrong(name, "true or false", value);
        }
        return Boolean.parseBoolean(value);
    }

    public long number(String name, long usual, long least, long most) {
        String value = single(name);
        if (value.isEmpty()) {
            return usual;
        }
        if (!NUMBER.matcher(value).matches() || Long.parseLong(value) < least || Long.parseLong(value) > most) {
            throw Names.wrong(name, "a whole number from " + least + " to " + most, value);
        }
        return Long.parseLong(value);
    }
}
