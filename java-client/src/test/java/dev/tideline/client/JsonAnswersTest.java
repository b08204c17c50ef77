package dev.tideline.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tideline.v1.Actor;
import dev.tideline.v1.Change;
import dev.tideline.v1.ChangeData;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class JsonAnswersTest {
    private static final String ITEM = "{\"id\":\"c1\",\"schema_version\":9007199254740991,\"brand_id\":null,"
            + "\"actor\":{\"kind\":\"system\",\"id\":null},\"later\":[{}],\"data\":{\"object_ids\":[\"注文\",\"🌊\"]}}";
    private static final String PAGE =
            "{\"items\":[" + ITEM + "," + ITEM + "],\"next_cursor\":\"c1\",\"has_more\":true,\"later\":{}}";

    @Example
    void keepsEachItemsTextBesideItsFields() {
        FeedItem expected = new FeedItem(
                Change.newBuilder()
                        .setId("c1")
                        .setSchemaVersion(9007199254740991L)
                        .setActor(Actor.newBuilder().setKind("system"))
                        .setData(ChangeData.newBuilder().addObjectIds("注文").addObjectIds("🌊"))
                        .build(),
                ITEM);

        FeedPage page = JsonAnswers.feedPage(PAGE.getBytes(UTF_8));

        assertThat(page.items()).containsExactly(expected, expected);
        assertThat(page.hasMore()).isTrue();
    }

    @Property(tries = 2_000, seed = "1")
    void aDamagedPageIsReadOrRefusedCleanly(@ForAll @IntRange(max = 10_000) int place, @ForAll byte damage) {
        byte[] page = PAGE.getBytes(UTF_8);
        page[place % page.length] = damage;

        Throwable thrown = catchThrowable(() -> JsonAnswers.feedPage(page));

        assertThat(thrown == null || thrown instanceof TidelineException)
                .as("threw %s", thrown)
                .isTrue();
        assertThat(JsonAnswers.error(page, null)).isEmpty();
    }
}
