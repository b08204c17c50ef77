package dev.tideline.cli.demo;

import static dev.tideline.cli.demo.Job.DISPATCH;
import static dev.tideline.cli.demo.Job.FINANCE;
import static dev.tideline.cli.demo.Job.PURCHASING;
import static dev.tideline.cli.demo.Job.SUPPORT;
import static dev.tideline.cli.demo.Job.WAREHOUSE;
import static dev.tideline.cli.demo.Shop.Room.GENERAL;
import static dev.tideline.cli.demo.Shop.Room.ORDERS;
import static dev.tideline.cli.demo.Shop.Room.REFUNDS;
import static dev.tideline.cli.demo.Shop.Room.STOCKROOM;

import dev.tideline.client.Query;
import dev.tideline.client.TidelineClient;
import dev.tideline.v1.AddReactionRequest;
import dev.tideline.v1.Channel;
import dev.tideline.v1.OpenDmRequest;
import dev.tideline.v1.SendMessageRequest;
import dev.tideline.v1.SendTypingRequest;
import java.util.List;
import java.util.function.Function;

/** The shop's conversations, in a loop. */
final class Talk {
    /** {@code answer} goes in the thread. An empty one is a reaction instead. */
    private record Exchange(Shop.Room room, Job asker, String text, Job answerer, String answer) {}

    private static final List<Exchange> SCRIPT = List.of(
            new Exchange(GENERAL, PURCHASING, "The spring catalogue is with the printer.", SUPPORT, ""),
            new Exchange(
                    ORDERS, SUPPORT, "<@warehouse> can {order} still go out today?", WAREHOUSE, "Yes, it is packed."),
            new Exchange(
                    STOCKROOM, PURCHASING, "Forty lanterns are due at the back door.", WAREHOUSE, "Bay 2 is clear."),
            new Exchange(
                    GENERAL,
                    DISPATCH,
                    "The last van leaves at 16:30 today.",
                    FINANCE,
                    "Does that hold for trade orders?"),
            new Exchange(
                    REFUNDS,
                    SUPPORT,
                    "<@finance> {order} arrived dented. May I refund it?",
                    FINANCE,
                    "Approved, in full."),
            new Exchange(
                    ORDERS,
                    DISPATCH,
                    "<@support> the address on {order} has no house number.",
                    SUPPORT,
                    "Calling them now."),
            new Exchange(GENERAL, FINANCE, "Month end is on Friday. Please send in your receipts.", DISPATCH, ""),
            new Exchange(
                    STOCKROOM,
                    WAREHOUSE,
                    "<@purchasing> we are down to one shelf of kettles.",
                    PURCHASING,
                    "Reordered."),
            new Exchange(REFUNDS, FINANCE, "The chargeback on {order} was withdrawn.", SUPPORT, ""),
            new Exchange(
                    GENERAL,
                    WAREHOUSE,
                    "<@support> tents are back in stock.",
                    SUPPORT,
                    "I will tell the waiting list."),
            new Exchange(ORDERS, WAREHOUSE, "{order} goes in two parcels.", DISPATCH, ""));

    private final Shop shop;
    private final Function<Job, TidelineClient> members;
    private int line;

    Talk(Shop shop, Function<Job, TidelineClient> members) {
        this.shop = shop;
        this.members = members;
    }

    /** One round of the script and a DM, so that a new tenant has something to read. */
    void fill(String orderId) {
        SCRIPT.forEach(exchange -> say(orderId));
        TidelineClient dispatch = members.apply(DISPATCH);
        Channel dm = dispatch.operate(
                        OpenDmRequest.newBuilder().addMemberIds(SUPPORT.id()).build())
                .getChannel();
        dispatch.operate(
                message(dm.getId(), "Only the two of us see this conversation.").build());
    }

    /** Shows the next speaker typing. */
    void type() {
        Exchange next = SCRIPT.get(line);
        members.apply(next.asker())
                .read(
                        Query.SEND_TYPING,
                        SendTypingRequest.newBuilder()
                                .setChannelId(shop.channelId(next.room()))
                                .build());
    }

    void say(String orderId) {
        Exchange next = SCRIPT.get(line);
        line = (line + 1) % SCRIPT.size();
        String channelId = shop.channelId(next.room());
        String rootId = members.apply(next.asker())
                .operate(message(channelId, next.text().replace("{order}", orderId))
                        .build())
                .getMessage()
                .getId();
        members.apply(next.answerer())
                .operate(
                        next.answer().isEmpty()
                                ? AddReactionRequest.newBuilder()
                                        .setMessageId(rootId)
                                        .setEmoji("👍")
                                        .build()
                                : message(channelId, next.answer())
                                        .setThreadRootId(rootId)
                                        .build());
    }

    private static SendMessageRequest.Builder message(String channelId, String text) {
        return SendMessageRequest.newBuilder().setChannelId(channelId).setText(text);
    }
}
