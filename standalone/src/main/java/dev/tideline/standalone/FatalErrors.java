package dev.tideline.standalone;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.core.AppenderBase;
import dev.tideline.standalone.internals.KafkaNode;
import org.slf4j.LoggerFactory;

/**
 * Ends a server that cannot go on, with one line on the terminal. Kafka would halt without a word there, and a thread that
 * dies would leave a process that looks well. As a log appender, it remembers the error that Kafka logs before it halts.
 */
public final class FatalErrors extends AppenderBase<ILoggingEvent> {
    private static volatile String lastBrokerError = "the log may say why";

    /** For a process that is a server and nothing else. */
    public static void install() {
        KafkaNode.insteadOfExiting(() -> halt("Kafka cannot go on: " + lastBrokerError));
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            LoggerFactory.getLogger(FatalErrors.class).error("{} died", thread.getName(), error);
            if (error instanceof Error) {
                halt("the thread " + thread.getName() + " died of " + error);
            }
        });
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (event.getLevel().isGreaterOrEqual(Level.ERROR)
                && event.getLoggerName().contains("kafka")) {
            IThrowableProxy cause = event.getThrowableProxy();
            while (cause != null && cause.getCause() != null) {
                cause = cause.getCause();
            }
            // A failure is followed by errors that only say what is shutting down.
            if (cause != null) {
                lastBrokerError = cause.getClassName() + ": " + cause.getMessage();
            }
        }
    }

    private static void halt(String reason) {
        System.err.println("tideline: stopped, because " + reason.replaceAll("\\s+", " "));
        Runtime.getRuntime().halt(1);
    }
}
