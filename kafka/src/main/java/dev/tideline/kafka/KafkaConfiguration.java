package dev.tideline.kafka;

import java.time.Duration;
import org.apache.kafka.clients.admin.Admin;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The Kafka clients and topics of any Tideline process. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({KafkaProperties.class, LogSettings.class, Windows.class})
public class KafkaConfiguration {
    @Bean
    KafkaClients kafkaClients(KafkaProperties kafka) {
        return new KafkaClients(kafka);
    }

    @Bean
    Relay topicRelay(KafkaClients kafka) {
        return new TopicRelay(kafka);
    }

    @Bean(destroyMethod = "")
    Admin admin(KafkaClients kafka) {
        return kafka.admin();
    }

    /** The admin client's own close would wait for calls to a broker that is gone. */
    @Bean
    DisposableBean adminCloser(Admin admin) {
        return () -> admin.close(Duration.ZERO);
    }

    @Bean
    TopicSetup topicSetup(Admin admin, LogSettings log, Windows windows) {
        return new TopicSetup(admin, log, windows);
    }
}
