package dev.tideline.gateway.signal;

import static java.util.Objects.requireNonNull;

import dev.tideline.gateway.rows.Connections;
import dev.tideline.v1.PresenceEvent;
import dev.tideline.v1.PresenceStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Who is online in one tenant, from what the gateways have said, and what its streams have yet to be told. */
final class Presence {
    private final Map<String, State> members = new HashMap<>();
    /** In the order in which they changed. One who comes and goes before its turn is never announced. */
    private final Set<String> changed = new LinkedHashSet<>();

    private static final class State {
        final Map<String, Long> expiryByGateway = new HashMap<>(2);
        boolean away;
        PresenceStatus announced = PresenceStatus.PRESENCE_STATUS_OFFLINE;

        PresenceStatus status() {
            if (expiryByGateway.isEmpty()) {
                return PresenceStatus.PRESENCE_STATUS_OFFLINE;
            }
            return away ? PresenceStatus.PRESENCE_STATUS_AWAY : PresenceStatus.PRESENCE_STATUS_ONLINE;
        }
    }

    synchronized void apply(Connections connections, long expiryMs) {
        Set<String> away = Set.copyOf(connections.getAwayList());
        for (String id : connections.getConnectedList()) {
            State state = members.computeIfAbsent(id, absent -> new State());
            if (state.expiryByGateway.isEmpty()) {
                state.away = away.contains(id);
                changed.add(id);
            }
            state.expiryByGateway.put(connections.getGateway(), expiryMs);
        }
        connections
                .getGoneList()
                .forEach(id -> update(id, state -> state.expiryByGateway.remove(connections.getGateway())));
    }

    synchronized void choose(PresenceEvent chosen) {
        update(chosen.getMemberId(), state -> state.away = chosen.getStatus() == PresenceStatus.PRESENCE_STATUS_AWAY);
    }

    /** Drops what dead gateways said. */
    synchronized void expire(long nowMs) {
        members.forEach((id, state) -> {
            if (state.expiryByGateway.values().removeIf(expiryMs -> expiryMs < nowMs)) {
                changed.add(id);
            }
        });
    }

    synchronized List<PresenceEvent> takeChanges(int most) {
        List<PresenceEvent> events = new ArrayList<>();
        for (Iterator<String> ids = changed.iterator(); ids.hasNext() && events.size() < most; ids.remove()) {
            String id = ids.next();
            State state = requireNonNull(members.get(id));
            if (state.status() != state.announced) {
                state.announced = state.status();
                events.add(event(id, state));
            }
            if (state.expiryByGateway.isEmpty()) {
                members.remove(id);
            }
        }
        return events;
    }

    synchronized List<PresenceEvent> connected() {
        return members.entrySet().stream()
                .filter(member -> !member.getValue().expiryByGateway.isEmpty())
                .map(member -> event(member.getKey(), member.getValue()))
                .toList();
    }

    synchronized boolean isAway(String id) {
        State state = members.get(id);
        return state != null && state.status() == PresenceStatus.PRESENCE_STATUS_AWAY;
    }

    synchronized boolean isEmpty() {
        return members.isEmpty();
    }

    private void update(String id, Consumer<State> change) {
        State state = members.get(id);
        if (state != null) {
            change.accept(state);
            changed.add(id);
        }
    }

    private static PresenceEvent event(String id, State state) {
        return PresenceEvent.newBuilder()
                .setMemberId(id)
                .setStatus(state.status())
                .build();
    }
}
