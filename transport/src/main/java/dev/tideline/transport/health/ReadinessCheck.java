package dev.tideline.transport.health;

import java.util.Optional;

/** A bean that can keep the process out of service. */
public interface ReadinessCheck {
    /** Why the process cannot serve now, if it cannot. */
    Optional<String> problem();
}
