package dev.tideline.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the Node tests in src/test/node/doors against one plain server and one with TLS. */
class StockClientsOutsideIT {
    @TempDir
    static Path scratch;

    private static Path certificate;
    private static Path key;
    private static TestServer secure;

    @BeforeAll
    static void startWithTls() throws Exception {
        certificate = scratch.resolve("cert.pem");
        key = scratch.resolve("key.pem");
        run(new ProcessBuilder(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-subj",
                "/CN=localhost",
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-keyout",
                key.toString(),
                "-out",
                certificate.toString()));
        secure = new TestServer(
                        "--server.ssl.certificate=" + certificate,
                        "--server.ssl.certificate-private-key=" + key,
                        "--tideline.webhooks.allowed-networks=127.0.0.1/32",
                        "--tideline.webhooks.receiver-certificates=" + certificate)
                .start();
    }

    @AfterAll
    static void stop() {
        secure.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"connect", "command-line", "event-source", "mcp", "openapi", "webhooks"})
    void worksUnmodified(String client) throws Exception {
        ProcessBuilder node = new ProcessBuilder("node", "src/test/node/doors/" + client + ".test.js");
        node.environment()
                .putAll(Map.of(
                        "TIDELINE_URL",
                        TestServer.shared().url(),
                        "TIDELINE_TLS_URL",
                        secure.url().replace("http:", "https:"),
                        "TIDELINE_AUTH_SECRET",
                        TestServer.SECRET,
                        "TIDELINE_CERTIFICATE",
                        certificate.toString(),
                        "TIDELINE_PRIVATE_KEY",
                        key.toString(),
                        "NODE_EXTRA_CA_CERTS",
                        certificate.toString()));
        run(node);
    }

    private static void run(ProcessBuilder command) throws IOException, InterruptedException {
        Path output = scratch.resolve("output");
        Process process = command.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        if (!process.waitFor(2, TimeUnit.MINUTES)) {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroyForcibly();
        }
        assertThat(process.waitFor()).as("%s", Files.readString(output)).isZero();
    }
}
