package dev.tideline.webhook.receiver;

import dev.tideline.domain.failure.SetupProblem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Whose word is taken for a receiver's certificate. */
final class TrustedIssuers {
    private TrustedIssuers() {}

    /** The JVM's own, and those of a PEM file. */
    static List<X509Certificate> withThoseIn(Path file) {
        try (InputStream pem = Files.newInputStream(file)) {
            TrustManagerFactory usual = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            usual.init((KeyStore) null);
            return Stream.concat(
                            Arrays.stream(((X509TrustManager) usual.getTrustManagers()[0]).getAcceptedIssuers()),
                            CertificateFactory.getInstance("X.509").generateCertificates(pem).stream()
                                    .map(X509Certificate.class::cast))
                    .toList();
        } catch (IOException | GeneralSecurityException e) {
            throw new SetupProblem("tideline.webhooks.receiver-certificates must be a PEM file of certificates: " + e);
        }
    }
}
