package dev.tideline.domain.shape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.Condition;
import dev.tideline.v1.DeleteRecordRequest;
import dev.tideline.v1.Match;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.PutRecordRequest;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistoryShapeTest {
    private static final NewEvent EVENT = NewEvent.newBuilder().setType("a.b").build();

    @Test
    void eachLimitTakesItsValueAndNamesItselfJustPastIt() {
        assertLimit(
                20,
                "conditions has 21 items",
                count -> append().addAllConditions(Collections.nCopies(count, Condition.getDefaultInstance())));
        assertLimit(
                50,
                "conditions[0].matches has 51 items",
                count -> on(Collections.nCopies(count, Match.getDefaultInstance())));
        assertLimit(
                50,
                "conditions[0].matches[0].types has 51 items",
                count -> on(List.of(Match.newBuilder()
                        .addAllTypes(Collections.nCopies(count, "a.*"))
                        .build())));
        assertLimit(
                20,
                "conditions[0].matches[0].object_ids has 21 items",
                count -> on(List.of(Match.newBuilder()
                        .addAllObjectIds(Collections.nCopies(count, "x"))
                        .build())));
        assertLimit(
                100,
                "put_records with delete_records has 101 items",
                count -> append().addPutRecords(put("p"))
                        .addAllDeleteRecords(IntStream.range(1, count)
                                .mapToObj(number -> delete("d" + number))
                                .toList()));
        assertLimit(
                10_000,
                "object_ids, over all the events, has 10,001 items",
                count -> append().addAllEvents(Collections.nCopies(count / 1000, naming(1000)))
                        .addEvents(naming(count % 1000)));
        assertLimit(
                32,
                "events[1].metadata has 33 items",
                count -> append().addEvents(EVENT.toBuilder()
                        .putAllMetadata(IntStream.range(0, count)
                                .boxed()
                                .collect(Collectors.toMap(String::valueOf, number -> "")))));
        assertLimit(
                8192,
                "events[1].metadata is larger",
                bytes -> append().addEvents(EVENT.toBuilder().putMetadata("\u00e9", "x".repeat(bytes - 2))));
    }

    @Test
    void aRecordMayBeNamedOnceAndSomethingMustBe() {
        assertThatThrownBy(() -> HistoryShape.canonical(append().addPutRecords(put("n"))
                        .addDeleteRecords(delete("n"))
                        .build()))
                .hasMessageStartingWith("delete_records[0].id names record 'n' again");
        assertThatThrownBy(() -> HistoryShape.canonical(AppendRequest.getDefaultInstance()))
                .hasMessageContaining("at least one event");
    }

    private static void assertLimit(int most, String refusal, IntFunction<AppendRequest.Builder> request) {
        assertThat(HistoryShape.canonical(request.apply(most).build()))
                .isEqualTo(request.apply(most).build());
        assertThatThrownBy(() -> HistoryShape.canonical(request.apply(most + 1).build()))
                .hasMessageStartingWith(refusal);
    }

    private static AppendRequest.Builder append() {
        return AppendRequest.newBuilder().addEvents(EVENT);
    }

    private static AppendRequest.Builder on(List<Match> matches) {
        return append().addConditions(Condition.newBuilder().addAllMatches(matches));
    }

    private static NewEvent naming(int ids) {
        return EVENT.toBuilder().addAllObjectIds(Collections.nCopies(ids, "x")).build();
    }

    private static PutRecordRequest put(String id) {
        return PutRecordRequest.newBuilder()
                .setEntity("note")
                .setId(id)
                .setFields("{}")
                .build();
    }

    private static DeleteRecordRequest delete(String id) {
        return DeleteRecordRequest.newBuilder().setEntity("note").setId(id).build();
    }
}
