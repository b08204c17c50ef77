package dev.tideline.cli.demo;

import dev.tideline.client.ErrorCode;
import dev.tideline.client.Subscription;
import dev.tideline.client.TidelineClient;
import dev.tideline.client.TidelineException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A few events a second, in waves, and a message every few seconds. */
public final class Traffic {
    private static final Duration STEP = Duration.ofMillis(250);
    private static final int STEPS_A_WAVE = 180;
    private static final int STEPS_A_MESSAGE = 32;
    private static final int STEPS_OF_TYPING = 10;
    private static final int FIRST_ORDER_STEPS = 30;

    private final Function<Job, TidelineClient> members;
    private final Random random = new Random();
    private final Orders orders;
    private final Talk talk;

    /** A new shop is given some history at once. */
    public Traffic(Shop shop, TidelineClient staff, Function<Job, TidelineClient> members) {
        this.members = members;
        orders = new Orders(staff, members, random);
        talk = new Talk(shop, members);
        orders.advance();
        if (shop.isNew()) {
            talk.fill(orders.latestId());
            for (int step = 0; step < FIRST_ORDER_STEPS; step++) {
                orders.advance();
            }
        }
    }

    /** Until interrupted. A step that the user's own changes have made impossible is reported and left out. */
    public void run(Consumer<TidelineException> skipped) throws InterruptedException {
        // Their streams show these members online.
        List<Subscription> online = Stream.of(Job.DISPATCH, Job.PURCHASING)
                .map(job -> Subscription.open(members.apply(job), Subscription.Options.DEFAULT, (event, state) -> {}))
                .toList();
        try {
            for (long step = 0; ; step++) {
                try {
                    take(step);
                } catch (TidelineException e) {
                    if (e.code() != ErrorCode.NOT_FOUND && e.code() != ErrorCode.PERMISSION_DENIED) {
                        throw e;
                    }
                    skipped.accept(e);
                }
                Thread.sleep(STEP.toMillis());
            }
        } finally {
            online.forEach(Subscription::close);
        }
    }

    private void take(long step) {
        if (step % STEPS_A_MESSAGE == 0) {
            talk.type();
        } else if (step % STEPS_A_MESSAGE == STEPS_OF_TYPING) {
            talk.say(orders.latestId());
        } else if (random.nextDouble() < 0.35 + 0.25 * Math.sin(2 * Math.PI * step / STEPS_A_WAVE)) {
            orders.advance();
        }
    }
}
