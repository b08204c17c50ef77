package dev.tideline.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** A network namespace for each node, all on one bridge that the trial reaches too. It needs root. */
final class Network implements AutoCloseable {
    /** From the range that is set aside for tests of networks. */
    static final String SUBNET = "198.18.77";

    static final String OWN_HOST = SUBNET + ".1";

    /** With a node's number it names a link, which may have 15 characters. */
    static final String NAME = "tide" + ProcessHandle.current().pid() % 100_000;

    private static final String NOBODY = "02:00:00:00:00:00";

    private final Map<String, String> hosts = new LinkedHashMap<>();

    Network() {
        assertThat(Commands.run("ip", "route", "show", "root", SUBNET + ".0/24"))
                .as("routes to %s.0/24", SUBNET)
                .isEmpty();
        Commands.run("ip", "link", "add", NAME, "up", "type", "bridge");
        Commands.run("ip", "address", "add", OWN_HOST + "/24", "dev", NAME);
    }

    void add(String node, String host) {
        String space = spaceOf(node);
        String link = NAME + "-" + hosts.size();
        Commands.run("ip", "netns", "add", space);
        hosts.put(node, host);
        Commands.run(
                "ip", "link", "add", link, "up", "master", NAME, "type", "veth", "peer", "name", "eth0", "netns",
                space);
        Commands.run("ip", "-n", space, "address", "add", host + "/24", "dev", "eth0");
        Commands.run("ip", "-n", space, "link", "set", "eth0", "up");
        Commands.run("ip", "-n", space, "link", "set", "lo", "up");
    }

    /** Packets between the two sides vanish, as each is sent to a hardware address that nobody has. */
    void cut(List<String> side, List<String> other) {
        between(
                side,
                other,
                (from, to) -> Commands.run(
                        "ip",
                        "-n",
                        spaceOf(from),
                        "neighbour",
                        "replace",
                        hosts.get(to),
                        "lladdr",
                        NOBODY,
                        "dev",
                        "eth0"));
    }

    void mend(List<String> side, List<String> other) {
        between(
                side,
                other,
                (from, to) -> Commands.run(
                        "ip", "-n", spaceOf(from), "neighbour", "flush", "to", hosts.get(to), "nud", "all"));
    }

    @Override
    public synchronized void close() {
        if (!hosts.isEmpty()) {
            hosts.keySet().forEach(node -> Commands.run("ip", "netns", "delete", spaceOf(node)));
            hosts.clear();
            Commands.run("ip", "link", "delete", NAME);
        }
    }

    private static void between(List<String> side, List<String> other, BiConsumer<String, String> action) {
        side.forEach(one -> other.forEach(another -> {
            action.accept(one, another);
            action.accept(another, one);
        }));
    }

    private static String spaceOf(String node) {
        return NAME + "-" + node;
    }
}
