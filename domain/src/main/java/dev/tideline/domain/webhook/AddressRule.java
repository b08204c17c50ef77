package dev.tideline.domain.webhook;

import dev.tideline.domain.failure.Refusal;
import dev.tideline.domain.failure.SetupProblem;
import inet.ipaddr.AddressStringParameters.RangeParameters;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressNetwork.IPAddressGenerator;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import inet.ipaddr.ipv6.IPv6Address;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which addresses a webhook may dial: public ones over TLS, and those of the operator's allowed networks in any way. */
public final class AddressRule {
    public static final String SETTING = "tideline.webhooks.allowed-networks";

    /** The library would also read octal parts, ranges and an empty string, none of which mean what they seem to. */
    private static final IPAddressStringParameters PLAIN_SPELLING = new IPAddressStringParameters.Builder()
            .allowEmpty(false)
            .allowAll(false)
            .allowSingleSegment(false)
            .allowMask(false)
            .allowPrefixOnly(false)
            .allow_inet_aton(false)
            .setRangeOptions(RangeParameters.NO_RANGE)
            .getIPv4AddressParametersBuilder()
            .allowLeadingZeros(false)
            .getParentBuilder()
            .toParams();

    private static final IPAddress GLOBAL_UNICAST = network("2000::/3");
    private static final IPAddress NAT64 = network("64:ff9b::/96");

    /** IANA's special-purpose blocks, and the one public address at which a cloud serves its machines' credentials. */
    private static final List<IPAddress> SPECIAL = Stream.of(
                    "0.0.0.0/8",
                    "10.0.0.0/8",
                    "100.64.0.0/10",
                    "127.0.0.0/8",
                    "168.63.129.16",
                    "169.254.0.0/16",
                    "172.16.0.0/12",
                    "192.0.0.0/24",
                    "192.0.2.0/24",
                    "192.88.99.0/24",
                    "192.168.0.0/16",
                    "198.18.0.0/15",
                    "198.51.100.0/24",
                    "203.0.113.0/24",
                    "224.0.0.0/4",
                    "240.0.0.0/4",
                    "2001::/23",
                    "2001:db8::/32",
                    "3fff::/20")
            .map(AddressRule::network)
            .toList();

    private final List<IPAddress> allowed;

    public AddressRule(List<String> allowedNetworks) {
        allowed = allowedNetworks.stream().map(AddressRule::network).toList();
    }

    public boolean allows(InetAddress address, boolean overTls) {
        return allows(new IPAddressGenerator().from(address.getAddress()), overTls);
    }

    boolean allows(IPAddress address, boolean overTls) {
        IPAddress dialled =
                address instanceof IPv6Address six && six.isIPv4Mapped() ? six.getEmbeddedIPv4Address() : address;
        return allowed.stream().anyMatch(network -> network.contains(dialled)) || (overTls && isPublic(dialled));
    }

    boolean allowsPlainHttp() {
        return !allowed.isEmpty();
    }

    /** Null unless it is an address or a network in the usual spelling. */
    static @Nullable IPAddress parse(String text) {
        return new IPAddressString(text, PLAIN_SPELLING).getAddress();
    }

    private static boolean isPublic(IPAddress address) {
        if (SPECIAL.stream().anyMatch(block -> block.contains(address))) {
            return false;
        }
        if (!(address instanceof IPv6Address six)) {
            return true;
        }
        if (NAT64.contains(six)) {
            return isPublic(six.getEmbeddedIPv4Address());
        }
        return GLOBAL_UNICAST.contains(six)
                && (!six.is6To4() || isPublic(six.get6To4IPv4Address()))
                && (!isIsatap(six) || isPublic(six.getEmbeddedIPv4Address()));
    }

    /** The library knows the form only on a link-local prefix. */
    private static boolean isIsatap(IPv6Address address) {
        return (address.getSegment(4).matches(0) || address.getSegment(4).matches(0x200))
                && address.getSegment(5).matches(0x5efe);
    }

    private static IPAddress network(String cidr) {
        IPAddress network = parse(cidr.strip());
        if (network == null || (network.isPrefixed() && !network.isPrefixBlock())) {
            throw new SetupProblem(
                    SETTING + " must list networks such as 10.1.0.0/16, with no bits set past the prefix, not "
                            + Refusal.quote(cidr));
        }
        return network;
    }
}
