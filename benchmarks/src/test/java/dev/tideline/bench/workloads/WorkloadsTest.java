package dev.tideline.bench.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Descriptors.MethodDescriptor;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.PublishRequest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WorkloadsTest {
    @Test
    void everyMethodOfBothServicesIsTimed() {
        List<String> methods = Stream.of(PublishRequest.getDescriptor(), GetStateRequest.getDescriptor())
                .flatMap(request -> request.getFile().getServices().get(0).getMethods().stream())
                .map(MethodDescriptor::getName)
                .toList();

        assertThat(CallTable.cases())
                .extracting(call -> call.name().split(",", -1)[0])
                .containsAll(methods);
    }

    @Test
    void aReaderRefusesAGapAndARepeat() {
        InOrder reader = new InOrder(4, seq -> {});
        reader.event(5);

        assertThatThrownBy(() -> reader.event(7)).hasMessage("expected seq 6, but found 7");
        assertThatThrownBy(() -> reader.event(5)).hasMessage("expected seq 6, but found 5");
    }
}
