package dev.tideline.webhook.receiver;

import dev.tideline.domain.webhook.AddressRule;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;

/** Judges the very address that a socket is about to dial, so no later answer of a name server can change it. */
@ChannelHandler.Sharable
final class DialGuard extends ChannelOutboundHandlerAdapter {
    private final AddressRule rule;
    private final boolean overTls;

    static final class Forbidden extends IOException {
        private static final long serialVersionUID = 1;
    }

    DialGuard(AddressRule rule, boolean overTls) {
        this.rule = rule;
        this.overTls = overTls;
    }

    @Override
    public void connect(
            ChannelHandlerContext context, SocketAddress remote, SocketAddress local, ChannelPromise promise) {
        if (remote instanceof InetSocketAddress socket
                && !socket.isUnresolved()
                && rule.allows(socket.getAddress(), overTls)) {
            var unused = context.connect(remote, local, promise);
        } else {
            promise.tryFailure(new Forbidden());
        }
    }
}
