package dev.tideline.standalone;

import dev.tideline.domain.failure.SetupProblem;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Checks and finds ports before anything slow is started. */
public final class Ports {
    private Ports() {}

    /** The port itself if it is free, and any free one for 0. */
    public static int claim(String host, int port, String option) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getByName(host))) {
            return probe.getLocalPort();
        } catch (IOException | IllegalArgumentException e) {
            throw new SetupProblem("Cannot listen on " + host + ":" + port + " (" + e.getMessage()
                    + "); choose another port with " + option);
        }
    }
}
