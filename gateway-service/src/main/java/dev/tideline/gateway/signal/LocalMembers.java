package dev.tideline.gateway.signal;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The members who have a stream on this gateway, and which of them the other gateways have yet to hear about. */
final class LocalMembers {
    private final Map<Who, Integer> streams = new HashMap<>();
    private final Set<Who> unreported = new HashSet<>();

    record Who(String tenant, String id) {}

    synchronized void count(Who who, int delta) {
        int count = streams.merge(who, delta, Integer::sum);
        streams.remove(who, 0);
        if (count == 0 || count == delta) {
            unreported.add(who);
        }
    }

    /** Whether each is connected now. */
    synchronized Map<Who, Boolean> takeReport(boolean everyone) {
        Map<Who, Boolean> report = new HashMap<>();
        unreported.forEach(who -> report.put(who, streams.containsKey(who)));
        unreported.clear();
        if (everyone) {
            streams.keySet().forEach(who -> report.put(who, true));
        }
        return report;
    }
}
