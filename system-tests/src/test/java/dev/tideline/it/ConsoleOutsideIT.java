package dev.tideline.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Runs src/test/node/console.test.js, which drives the console in headless Chromium. */
class ConsoleOutsideIT {
    @Test
    void worksInABrowser() throws Exception {
        ProcessBuilder command =
                new ProcessBuilder("node", "--test", "--test-timeout=120000", "src/test/node/console.test.js");
        command.environment().put("TIDELINE_URL", TestServer.shared().url());
        command.environment().put("STAFF_TOKEN", TestServer.token(TestServer.newTenantId(), "backend", true));
        Process node = command.redirectErrorStream(true).start();

        String report = new String(node.getInputStream().readAllBytes(), UTF_8);
        assertThat(node.waitFor()).as("%s", report).isZero();
    }
}
