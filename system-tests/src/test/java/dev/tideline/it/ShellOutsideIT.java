package dev.tideline.it;

import static dev.tideline.it.TestTenant.event;
import static dev.tideline.it.TestTenant.note;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.v1.DeleteBrandRequest;
import dev.tideline.v1.EraseMemberRequest;
import dev.tideline.v1.RemoveMemberRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The launcher, and the shell of the integration guide as it is printed. */
@Timeout(120)
class ShellOutsideIT {
    @TempDir
    Path scratch;

    @Test
    void theLauncherWorksThroughALinkAndWarnsOfNothing() throws Exception {
        Path link = Files.createSymbolicLink(
                scratch.resolve("tideline"), Path.of("../tideline").toAbsolutePath());
        ProcessBuilder command =
                new ProcessBuilder(link.toString(), "up", "--port=0", "--kafka-port=0").directory(scratch.toFile());
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process up = command.redirectErrorStream(true).start();
        try {
            assertThat(up.inputReader(UTF_8)
                            .lines()
                            .filter(line -> !line.startsWith("Building"))
                            .findFirst()
                            .orElseThrow())
                    .startsWith("Tideline is ready");
        } finally {
            up.destroyForcibly().waitFor();
        }
    }

    @Test
    void theGuidesLoopComesThroughWidePagesAndEveryLossOfRecords() throws Exception {
        TestTenant tenant = new TestTenant(TestServer.shared());
        tenant.addMember("reader");
        tenant.addMember("owner");
        String brand = tenant.addBrand(tenant.addWorkspace("north"), "tea");
        tenant.grant("reader", "", brand);
        Loop member = new Loop(tenant.token("reader"));
        Loop staff = new Loop(tenant.staffToken());
        tenant.staff.operate(
                note("shared", "").setEntity("order").setBrandId(brand).build());
        tenant.staff.operate(
                note("own", "").setEntity("order").setMemberId("owner").build());
        for (String prefix : List.of("a", "b")) {
            tenant.publish(event("order.shipped")
                    .setBrandId(brand)
                    .addAllObjectIds(IntStream.range(0, 600)
                            .mapToObj(number -> prefix + number)
                            .toList()));
        }

        assertThat(member.follow()).contains("put shared", "drop a0", "drop b599");
        assertThat(staff.follow()).contains("put own");

        tenant.staff.operate(EraseMemberRequest.newBuilder().setId("owner").build());
        assertThat(staff.follow()).isEqualTo("drop own\n");

        tenant.staff.operate(RemoveMemberRequest.newBuilder().setId("reader").build());
        assertThat(member.follow()).isEqualTo("empty the copy\n");
        tenant.addMember("reader");
        assertThat(member.follow()).isEqualTo("replace the copy with:\n");

        tenant.staff.operate(DeleteBrandRequest.newBuilder().setId(brand).build());
        assertThat(staff.follow()).isEqualTo("replace the copy with:\n");
    }

    private final class Loop {
        private final String token;
        private final Path cursor = scratch.resolve(UUID.randomUUID().toString());

        Loop(String token) throws Exception {
            this.token = token;
            Files.createFile(cursor);
            assertThat(run("bootstrap")).startsWith("replace the copy");
        }

        String follow() throws Exception {
            return run("follow");
        }

        private String run(String step) throws Exception {
            String functions = Pattern.compile("(?ms)^\\w+\\(\\) \\{(?:[^\n]*}|\n.*?^})$")
                    .matcher(Files.readString(Path.of("../docs/integrations.md")))
                    .results()
                    .map(MatchResult::group)
                    .collect(Collectors.joining("\n"));
            ProcessBuilder shell = new ProcessBuilder(
                    "sh",
                    "-c",
                    functions + "\ncursor=$(cat \"$SAVED\"); " + step + " && printf %s \"$cursor\" > \"$SAVED\"");
            shell.environment()
                    .putAll(Map.of("URL", TestServer.shared().url(), "READER", token, "SAVED", cursor.toString()));
            Process process = shell.redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
            return output;
        }
    }
}
