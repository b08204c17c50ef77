package dev.tideline.standalone;

import dev.tideline.domain.failure.SetupProblem;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Checks and finds ports before anything slow is started. */
public final class Ports {
    /** A probe lets go of its port, so the system may offer the same one again before its server has bound it. */
    private static final Set<Integer> CLAIMED = ConcurrentHashMap.newKeySet();

    private Ports() {}

    /** The port itself if it is free, and any free one for 0. */
    public static int claim(String host, int port, String option) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getByName(host))) {
            return CLAIMED.add(probe.getLocalPort()) || port != 0 ? probe.getLocalPort() : claim(host, port, option);
        } catch (IOException | IllegalArgumentException e) {
            throw new SetupProblem("Cannot listen on " + host + ":" + port + " (" + e.getMessage()
                    + "); choose another port with " + option);
        }
    }
}
