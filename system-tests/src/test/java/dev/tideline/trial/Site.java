package dev.tideline.trial;

import dev.tideline.standalone.EmbeddedBroker;
import java.net.URI;
import java.util.List;
import java.util.Properties;

/**
 * Where a trial's clients may write and read. Each request goes to one address of its list, at random.
 *
 * @param kafka the login of a direct consumer
 * @param receiverHost the trial's own address, which is the only one that webhooks are allowed
 */
record Site(
        List<URI> ingests, List<URI> gateways, String secret, int partitions, Properties kafka, String receiverHost) {
    static Properties readerLogin(String brokers, String password) {
        Properties settings = new Properties();
        settings.put("bootstrap.servers", brokers);
        settings.put("security.protocol", "SASL_PLAINTEXT");
        settings.put("sasl.mechanism", "PLAIN");
        settings.put("sasl.jaas.config", EmbeddedBroker.login(EmbeddedBroker.READER, password));
        return settings;
    }
}
