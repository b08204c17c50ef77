package dev.tideline.domain.event;

import static java.util.Objects.requireNonNull;

import dev.tideline.internal.Operation.RequestCase;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code operation} that Tideline gives its own events. */
public final class OperationNames {
    public static final String RENEW_EPOCH = "epoch.renew";

    private static final Map<RequestCase, String> NAMES =
            Arrays.stream(RequestCase.values()).collect(Collectors.toMap(Function.identity(), OperationNames::spell));

    private static final Set<String> RESERVED = Stream.concat(Stream.of(RENEW_EPOCH), NAMES.values().stream())
            .filter(name -> !name.equals(of(RequestCase.PUBLISH)) && !name.equals(of(RequestCase.APPEND)))
            .collect(Collectors.toSet());

    private OperationNames() {}

    public static String of(RequestCase request) {
        return requireNonNull(NAMES.get(request));
    }

    /** Whether a published event with this operation would pass for the work of another call. */
    public static boolean isReserved(String operation) {
        return RESERVED.contains(operation) || operation.startsWith(OwnType.RESERVED_PREFIX);
    }

    /** SEND_MESSAGE gives {@code message.send}. */
    private static String spell(RequestCase request) {
        return switch (request) {
            case PUBLISH -> "events.publish";
            case APPEND -> "events.append";
            case GRANT -> "access.grant";
            case REVOKE -> "access.revoke";
            case UNBAN -> "member.unban";
            // The only events that a report leads to.
            case REPORT_WEBHOOKS -> "webhook.disable";
            default -> request.name().toLowerCase(Locale.ROOT).replaceFirst("([a-z]+)_(.*)", "$2.$1");
        };
    }
}
