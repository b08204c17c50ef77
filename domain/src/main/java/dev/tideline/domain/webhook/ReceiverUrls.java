package dev.tideline.domain.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tideline.domain.event.Names;
import dev.tideline.domain.failure.Refusal;
import inet.ipaddr.IPAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** What can be judged of a receiver's URL without looking its host up. A refusal never quotes it, as it may hold a credential. */
public final class ReceiverUrls {
    private static final int MAX_LENGTH = 2048;
    private static final int MAX_PORT = 65_535;

    /** Resolvers read such a host as an IPv4 address, in spellings such as {@code 0x7f.1}. */
    private static final Pattern ENDS_IN_NUMBER = Pattern.compile("(.*\\.)?([0-9]+|0x[0-9a-f]*)\\.?");

    private static final Pattern LOCALHOST = Pattern.compile("(.*\\.)?localhost\\.?");

    private ReceiverUrls() {}

    /** What to dial, with its scheme in lower case and its path in ASCII. */
    public static URI parse(String url) {
        Names.checkLength("url", Names.required("url", url), MAX_LENGTH);
        URI uri;
        try {
            // As it is stored. A lone surrogate has no spelling in UTF-8, and would crash toASCIIString.
            uri = new URI(new String(url.getBytes(UTF_8), UTF_8));
        } catch (URISyntaxException e) {
            throw Refusal.invalid(
                    "url is not a URL: " + e.getReason().toLowerCase(Locale.ROOT) + " at index " + e.getIndex());
        }
        String scheme = Objects.requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
        if (!List.of("http", "https").contains(scheme) || uri.getRawAuthority() == null) {
            throw Refusal.invalid("url must start with https://");
        }
        if (uri.getRawAuthority().contains("@")) {
            throw Refusal.invalid("url must not hold a user name or password: put them in headers");
        }
        if (uri.getHost() == null || uri.getPort() == 0 || uri.getPort() > MAX_PORT) {
            throw Refusal.invalid(
                    "url must have an IP address or a host name of ASCII letters, digits and dashes, and any port must be from 1 to 65535");
        }
        return URI.create(scheme + uri.toASCIIString().substring(scheme.length()));
    }

    public static boolean usesTls(URI uri) {
        return uri.getScheme().equals("https");
    }

    public static void check(String url, AddressRule rule) {
        URI uri = parse(url);
        boolean overTls = usesTls(uri);
        List<IPAddress> known = addressesOf(uri.getHost().toLowerCase(Locale.ROOT));
        if (known.isEmpty()
                ? !overTls && !rule.allowsPlainHttp()
                : known.stream().noneMatch(address -> rule.allows(address, overTls))) {
            throw Refusal.invalid("url must be https and lead to a public address, unless the server's "
                    + AddressRule.SETTING + " names its network");
        }
    }

    /** Empty for a name that must be looked up. */
    private static List<IPAddress> addressesOf(String host) {
        if (LOCALHOST.matcher(host).matches()) {
            return List.of(literal("127.0.0.1"), literal("::1"));
        }
        if (host.startsWith("[")) {
            return List.of(literal(host.substring(1, host.length() - 1)));
        }
        return ENDS_IN_NUMBER.matcher(host).matches() ? List.of(literal(host)) : List.of();
    }

    private static IPAddress literal(String text) {
        IPAddress address = text.contains("%") ? null : AddressRule.parse(text);
        if (address == null) {
            throw Refusal.invalid(
                    "url has an IP address in an unusual spelling: write four decimal numbers, or IPv6 with no zone. "
                            + AddressRule.SETTING + " says which it may be");
        }
        return address;
    }
}
