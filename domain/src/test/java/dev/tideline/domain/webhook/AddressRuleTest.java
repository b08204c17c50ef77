package dev.tideline.domain.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.domain.failure.SetupProblem;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rule as a function. Every address is a literal, and nothing is looked up or dialled. */
class AddressRuleTest {
    private static final AddressRule USUAL = new AddressRule(List.of());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.0.0.0",
                "0.255.255.255",
                "10.0.0.0",
                "10.255.255.255",
                "100.64.0.0",
                "100.127.255.255",
                "127.0.0.1",
                "127.255.255.255",
                "168.63.129.16",
                "169.254.0.0",
                "169.254.169.254",
                "172.16.0.0",
                "172.31.255.255",
                "192.0.0.192",
                "192.0.2.1",
                "192.88.99.1",
                "192.168.0.0",
                "192.168.255.255",
                "198.18.0.0",
                "198.19.255.255",
                "198.51.100.1",
                "203.0.113.1",
                "224.0.0.1",
                "239.255.255.255",
                "240.0.0.0",
                "255.255.255.255",
                "::",
                "::1",
                "100::1",
                "fc00::1",
                "fd00:ec2::254",
                "fe80::1",
                "fec0::1",
                "ff02::1",
                "1fff::1",
                "4000::1",
                "5f00::1",
                "2001:db8::1",
                "3fff::1",
                "2001:2::1",
                // IPv4 inside IPv6: mapped, compatible, translated, NAT64, local NAT64, 6to4, Teredo and ISATAP.
                "::ffff:127.0.0.1",
                "::ffff:169.254.169.254",
                "::10.0.0.1",
                "::8.8.8.8",
                "::ffff:0:10.0.0.1",
                "64:ff9b::10.0.0.1",
                "64:ff9b:1::8.8.8.8",
                "2002:7f00:1::",
                "2002:a9fe:a9fe::1",
                "2001:0:808:808::1",
                "2600::5efe:10.0.0.1",
                "2600::200:5efe:127.0.0.1"
            })
    void refuses(String address) throws UnknownHostException {
        assertThat(USUAL.allows(dialled(address), true)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.0.0.0",
                "9.255.255.255",
                "11.0.0.0",
                "100.63.255.255",
                "100.128.0.0",
                "126.255.255.255",
                "128.0.0.0",
                "169.253.255.255",
                "169.255.0.0",
                "172.15.255.255",
                "172.32.0.0",
                "192.167.255.255",
                "192.169.0.0",
                "198.17.255.255",
                "198.20.0.0",
                "223.255.255.255",
                "2001:200::1",
                "2600::1",
                "2a00:1450::1",
                "::ffff:8.8.8.8",
                "64:ff9b::8.8.8.8",
                "2002:808:808::1"
            })
    void allowsOverTlsAlone(String address) throws UnknownHostException {
        assertThat(USUAL.allows(dialled(address), true)).isTrue();
        assertThat(USUAL.allows(dialled(address), false)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "10.1.0.0/16, 10.1.255.255, true",
        "10.1.0.0/16, 10.2.0.0, false",
        "10.1.0.0/16, ::ffff:10.1.0.1, true",
        "10.1.0.0/16, 64:ff9b::10.1.0.1, false",
        "127.0.0.1/32, 127.0.0.1, true",
        "127.0.0.1, 127.0.0.2, false",
        "127.0.0.0/8, ::1, false",
        "FD00::/8, fd12::1, true",
        "::/0, 10.0.0.1, false",
        "::/0, ::ffff:10.0.0.1, false"
    })
    void aNamedNetworkIsOpenToPlainHttpToo(String network, String address, boolean open) throws UnknownHostException {
        AddressRule rule = new AddressRule(List.of(network));
        assertThat(List.of(rule.allows(dialled(address), false), rule.allows(dialled(address), true)))
                .containsOnly(open);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "*",
                "10.1.2.3/16",
                "10.0.0.0/33",
                "10/8",
                "010.0.0.0/8",
                "10.0.0.*",
                "10.0.0.1-9",
                "/8",
                "localhost"
            })
    void aNetworkThatCouldBeMisreadStopsTheStart(String network) {
        assertThatThrownBy(() -> new AddressRule(List.of(network)))
                .isInstanceOf(SetupProblem.class)
                .hasMessageContaining("allowed-networks");
    }

    /** Java would turn a mapped literal into IPv4, which a name server's answer need not be. */
    private static InetAddress dialled(String literal) throws UnknownHostException {
        byte[] bytes = AddressRule.parse(literal).getBytes();
        return bytes.length == 4 ? InetAddress.getByAddress(bytes) : Inet6Address.getByAddress(null, bytes, 0);
    }
}
