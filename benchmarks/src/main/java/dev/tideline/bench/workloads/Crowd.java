package dev.tideline.bench.workloads;

import dev.tideline.bench.report.Sample;
import dev.tideline.bench.systems.Call;
import dev.tideline.bench.systems.Encoding;
import dev.tideline.bench.systems.Tenant;
import dev.tideline.bench.systems.Tideline;
import dev.tideline.bench.wire.Loop;
import dev.tideline.v1.ChannelMode;
import dev.tideline.v1.DeleteRoleRequest;
import dev.tideline.v1.SetChannelAccessRequest;
import dev.tideline.v1.SetChannelModeRequest;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.IntStream;

/** A tenant whose members all see every channel, and hold a role for each round to delete. */
final class Crowd {
    private static final int IN_FLIGHT = 256;

    private final Tideline tideline;
    private final Tenant tenant;
    private final ArrayDeque<String> roles = new ArrayDeque<>();
    private final List<String> channels;
    private final List<byte[]> messages;

    Crowd(Tideline tideline, int members, int channelCount, int rounds) {
        this.tideline = tideline;
        tenant = tideline.createTenant();
        IntStream.rangeClosed(0, rounds).forEach(i -> roles.add(tenant.addRole("role-" + i)));
        tenant.addMembers(members, List.copyOf(roles));
        channels = tenant.addChannels(channelCount);
        allowNextRole();
        messages = Call.encode(tenant.messages(channels.get(0)), Encoding.BINARY);
    }

    /** Microseconds a message. */
    Sample send(Timing timing) {
        try (Loop loop = new Loop()) {
            return Meter.saturated(loop, tideline.processes(), timing, tideline.writers(loop, IN_FLIGHT, messages))
                    .asMicroseconds();
        }
    }

    /** The seconds of the slower switch: the one that hides every channel, or the one back. */
    Sample switchMode() {
        double hide = seconds(() -> setMode(ChannelMode.CHANNEL_MODE_OPT_IN), 0);
        double show = seconds(() -> setMode(ChannelMode.CHANNEL_MODE_ROLES), channels.size());
        return Sample.of(Math.max(hide, show));
    }

    /** The seconds to delete the role through which everyone sees every channel. */
    Sample deleteRole() {
        double seconds = seconds(() -> tenant.run(DeleteRoleRequest.newBuilder().setId(roles.remove())), 0);
        allowNextRole();
        return Sample.of(seconds);
    }

    private double seconds(Runnable change, int channelsAfter) {
        long start = System.nanoTime();
        change.run();
        InOrder.check("a channel count of", channelsAfter, tenant.state(1).getChannelsCount());
        return (System.nanoTime() - start) / 1e9;
    }

    private void setMode(ChannelMode mode) {
        tenant.run(SetChannelModeRequest.newBuilder().setMode(mode));
    }

    private void allowNextRole() {
        tideline.runAll(
                channels.size(),
                i -> tenant.staff()
                        .call(SetChannelAccessRequest.newBuilder()
                                .setId(channels.get(i))
                                .setPrivate(true)
                                .addRoleIds(roles.element())));
    }
}
