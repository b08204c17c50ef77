package dev.tideline.transport.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpServerUpgradeHandler;

/**
 * Keeps a connection that starts as HTTP/1.1 that way; cleartext HTTP/2 is by prior knowledge. The upgrade handler would
 * refuse a request with a body, which the JDK's client sends, and its spare codec is a third of an idle stream's memory.
 */
public final class NoUpgrade extends ChannelInboundHandlerAdapter {
    private NoUpgrade() {}

    public static void install(Channel channel) {
        ChannelHandlerContext upgrade = channel.pipeline().context(HttpServerUpgradeHandler.class);
        if (upgrade != null) {
            channel.pipeline().addBefore(upgrade.name(), null, new NoUpgrade());
        }
    }

    /** Netty takes the upgrade handler out itself if the connection starts as HTTP/2, so it must stay until then. */
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        HttpServerUpgradeHandler upgrade = context.pipeline().get(HttpServerUpgradeHandler.class);
        if (upgrade != null) {
            context.pipeline().remove(upgrade);
        }
        context.pipeline().remove(this);
        context.fireChannelRead(message);
    }
}
