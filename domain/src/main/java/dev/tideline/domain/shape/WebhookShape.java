package dev.tideline.domain.shape;

import dev.tideline.domain.event.EventId;
import dev.tideline.domain.event.Names;
import dev.tideline.domain.event.TypePatterns;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.webhook.ReceiverUrls;
import dev.tideline.v1.CreateWebhookRequest;
import dev.tideline.v1.SeekWebhookRequest;
import dev.tideline.v1.UpdateWebhookRequest;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The shape of the requests about webhooks. Where a URL may lead is a setting, so ingest checks that by itself. */
final class WebhookShape {
    private static final int USUAL_BATCH = 100;
    private static final int MAX_BATCH = 200;
    private static final int MAX_HEADERS = 20;
    private static final int MAX_HEADER_BYTES = 8 * 1024;
    private static final Pattern HEADER_NAME = Pattern.compile("[A-Za-z0-9!#$%&'*+.^_`|~-]+");
    private static final Pattern HEADER_VALUE = Pattern.compile("([\\x21-\\x7e]([\\t\\x20-\\x7e]*[\\x21-\\x7e])?)?");

    /** They frame, route or sign the request. */
    private static final Pattern OWN_HEADER = Pattern.compile(
            "host|connection|keep-alive|upgrade|expect|te|trailer|transfer-encoding|content-(length|type|encoding)|webhook-(id|timestamp|signature)");

    private WebhookShape() {}

    static void check(CreateWebhookRequest.Builder request) {
        var unused = ReceiverUrls.parse(request.getUrl());
        checkTypes(request.getTypesList());
        request.setBrandId(Names.optionalUuid("brand_id", request.getBrandId()))
                .setWorkspaceId(Names.optionalUuid("workspace_id", request.getWorkspaceId()))
                .setMaxBatch(request.getMaxBatch() == 0 ? USUAL_BATCH : request.getMaxBatch());
        checkBatch(request.getMaxBatch());
        if (!request.getMemberId().isEmpty()) {
            Names.checkMemberId("member_id", request.getMemberId());
        }
        if (!request.getAfter().isEmpty()) {
            checkCursor(request.getAfter());
        }
        checkHeaders(request.getHeadersMap());
    }

    static void check(UpdateWebhookRequest request) {
        Names.required("id", request.getId());
        if (request.hasUrl()) {
            var unused = ReceiverUrls.parse(request.getUrl());
        }
        if (request.hasMaxBatch()) {
            checkBatch(request.getMaxBatch());
        }
        if (request.getTypesCount() > 0 && !request.getSetTypes()) {
            throw Refusal.invalid("types needs set_types");
        }
        if (request.getHeadersCount() > 0 && !request.getSetHeaders()) {
            throw Refusal.invalid("headers needs set_headers");
        }
        checkTypes(request.getTypesList());
        checkHeaders(request.getHeadersMap());
    }

    static void check(SeekWebhookRequest request) {
        Names.required("id", request.getId());
        checkCursor(Names.required("after", request.getAfter()));
    }

    private static void checkCursor(String after) {
        var unused = EventId.parse("after", after);
    }

    private static void checkTypes(List<String> types) {
        var unused = TypePatterns.parse("types", types);
    }

    private static void checkBatch(int maxBatch) {
        if (maxBatch < 1 || maxBatch > MAX_BATCH) {
            throw Refusal.invalid("max_batch must be from 1 to " + MAX_BATCH + ", not " + maxBatch);
        }
    }

    /** A refusal never quotes a value, which is a secret. */
    private static void checkHeaders(Map<String, String> headers) {
        Names.checkCount("headers", headers.size(), MAX_HEADERS);
        if (headers.entrySet().stream()
                        .mapToLong(header -> (long) header.getKey().length()
                                + header.getValue().length())
                        .sum()
                > MAX_HEADER_BYTES) {
            throw Refusal.invalid("headers is larger than the limit of 8 KiB");
        }
        Set<String> seen = new HashSet<>();
        headers.forEach((name, value) -> {
            if (!HEADER_NAME.matcher(name).matches()) {
                throw Refusal.invalid("headers has a name that HTTP does not allow");
            }
            String plain = name.toLowerCase(Locale.ROOT);
            if (OWN_HEADER.matcher(plain).matches()) {
                throw Refusal.invalid("headers cannot set " + plain + ", which is Tideline's own");
            }
            if (!seen.add(plain)) {
                throw Refusal.invalid("headers has " + Refusal.quote(plain) + " twice");
            }
            if (!HEADER_VALUE.matcher(value).matches()) {
                throw Refusal.invalid("the value of header " + Refusal.quote(name)
                        + " must be printable ASCII, with no space or line break at either end");
            }
        });
    }
}
