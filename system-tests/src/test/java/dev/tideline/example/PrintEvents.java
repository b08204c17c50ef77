package dev.tideline.example;

import dev.tideline.schemas.EnvelopeSerde;
import dev.tideline.schemas.EventsTopic;
import dev.tideline.v1.Envelope;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** The consumer that docs/kafka.md shows. Its argument is a file that holds the output of {@code kafka-config}. */
public final class PrintEvents {
    private PrintEvents() {}

    public static void main(String[] args) throws IOException {
        Properties config = new Properties();
        try (Reader login = Files.newBufferedReader(Path.of(args[0]))) {
            config.load(login);
        }
        config.put("group.id", "print-events");
        config.put("isolation.level", "read_committed");
        config.put("auto.offset.reset", "earliest");

        try (Consumer<String, Envelope> consumer =
                new KafkaConsumer<>(config, new StringDeserializer(), new EnvelopeSerde().deserializer())) {
            consumer.subscribe(List.of(EventsTopic.NAME));
            while (true) {
                consumer.poll(Duration.ofSeconds(1)).forEach(PrintEvents::print);
            }
        }
    }

    private static void print(ConsumerRecord<String, Envelope> record) {
        Envelope event = record.value();
        if (event == null) {
            System.out.println(record.key() + " has left the topic");
        } else if (EventsTopic.isRedaction(record.headers())) {
            // Replace any copy of this event that you hold.
            System.out.printf("%s %d was redacted%n", event.getTenant(), event.getSeq());
        } else {
            System.out.printf("%s %d %s %s%n", event.getTenant(), event.getSeq(), event.getType(), event.getPayload());
        }
    }
}
