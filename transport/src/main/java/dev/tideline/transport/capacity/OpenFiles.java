package dev.tideline.transport.capacity;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** The process's limit on open files, and how many it has. */
public final class OpenFiles {
    private static final UnixOperatingSystemMXBean SYSTEM =
            (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

    private OpenFiles() {}

    public static long limit() {
        return SYSTEM.getMaxFileDescriptorCount();
    }

    /** It lists them all, so it is not for a hot path. */
    public static long count() {
        return SYSTEM.getOpenFileDescriptorCount();
    }
}
