package dev.tideline.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.cli.upload.CheckedInput;
import dev.tideline.cli.upload.Start;
import dev.tideline.cli.upload.Upload;
import dev.tideline.client.FeedFilter;
import dev.tideline.client.FeedPage;
import dev.tideline.client.FeedRequest;
import dev.tideline.client.TidelineClient;
import dev.tideline.v1.AddMemberRequest;
import dev.tideline.v1.CreateTenantRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a second run of {@code publish} does. */
class UploadIT {
    private final String tenant = TestServer.newTenantId();
    private final TidelineClient staff = client("backend", true);

    @BeforeEach
    void createTenant() {
        staff.operate(CreateTenantRequest.newBuilder().setName("Shop").build());
    }

    @Test
    void finishesAnInterruptedRun() throws IOException {
        assertThatThrownBy(() -> upload(staff, lines(2_500), "", 1, progress -> {
                    throw new CancellationException();
                }))
                .isInstanceOf(CancellationException.class);

        assertThat(upload(lines(2_500))).isEqualTo(new Upload.Progress(1_500, 1_000, 2_500, 2_501));
        assertThat(published()).isEqualTo(ids(2_500));
    }

    @Test
    void publishesOnlyWhatWasAppended() throws IOException {
        upload(lines(1_003));

        assertThat(upload(lines(2_010)).repeated()).isEqualTo(1_003);
        assertThat(upload(lines(2_010)).published()).isZero();
        assertThat(published()).isEqualTo(ids(2_010));
    }

    @Test
    void refusesAChangeToPublishedLinesUntilToldWhatToDo() throws IOException {
        upload(lines(3));
        String changed = lines(4).replace("o-2", "other");

        assertThatThrownBy(() -> upload(changed)).hasMessageStartingWith("line 1: an earlier run");
        assertThat(published()).isEqualTo(ids(3));

        upload(staff, changed, "", 4, progress -> {});
        assertThat(published()).isEqualTo(ids(4));
        assertThat(upload(staff, changed, "second", 1, progress -> {}).published())
                .isEqualTo(4);
    }

    @Test
    void findsAnUnknownScopeBeforeSendingAnything() {
        String unknownBrand = "{\"type\":\"order.created\",\"brand_id\":\"" + UUID.randomUUID() + "\"}";

        assertThatThrownBy(() -> upload(lines(1_200) + unknownBrand))
                .hasMessageStartingWith("line 1201: there is no brand");
        assertThat(published()).isEmpty();
    }

    @Test
    void namesTheLineThatTheServerRefusesAndGoesOnOnceItIsCorrected() throws IOException {
        staff.operate(AddMemberRequest.newBuilder().setId("ada").build());
        TidelineClient ada = client("ada", false);
        String own = "\n" + lines(1_100).replace("{", "{\"member_id\":\"ada\",");
        String forbidden = own.replace("[\"o-1050\"]", "[\"o-1050\"],\"door\":\"web\"");

        assertThatThrownBy(() -> upload(ada, forbidden, "", 1, progress -> {}))
                .hasMessageStartingWith("line 1051: only a staff token");
        upload(ada, own, "", 1, progress -> {});

        assertThat(published()).isEqualTo(ids(1_100));
    }

    private Upload.Progress upload(String ndjson) throws IOException {
        return upload(staff, ndjson, "", 1, progress -> {});
    }

    private static Upload.Progress upload(
            TidelineClient client, String ndjson, String name, long fromLine, Consumer<Upload.Progress> listener)
            throws IOException {
        try (CheckedInput input = CheckedInput.read(
                new ByteArrayInputStream(ndjson.getBytes(UTF_8)), new Start(fromLine, 1), count -> {})) {
            input.confirmScopes(client);
            return new Upload(
                            client, input, name.isEmpty() ? input.identity() : name.getBytes(UTF_8), false, note -> {})
                    .run(listener);
        }
    }

    private List<String> published() {
        List<String> ids = new ArrayList<>();
        String cursor = "";
        FeedPage page;
        do {
            page = staff.read(FeedRequest.after(cursor, FeedFilter.ofTypes("order.*")));
            page.items().forEach(item -> ids.addAll(item.change().getData().getObjectIdsList()));
            cursor = page.nextCursor().orElseThrow();
        } while (page.hasMore());
        return ids;
    }

    private TidelineClient client(String subject, boolean isStaff) {
        return new TidelineClient(
                URI.create(TestServer.shared().url()), () -> TestServer.token(tenant, subject, isStaff));
    }

    private static List<String> ids(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(i -> "o-" + i).toList();
    }

    private static String lines(int count) {
        return ids(count).stream()
                .map(id -> "{\"type\":\"order.created\",\"object_ids\":[\"" + id + "\"]}\n")
                .collect(joining());
    }
}
