package dev.tideline.bench.systems;

import java.util.List;

/** A request to Tideline that has not been encoded yet. */
public interface Call {
    byte[] bytes(Encoding encoding);

    static List<byte[]> encode(List<Call> calls, Encoding encoding) {
        return calls.stream().map(call -> call.bytes(encoding)).toList();
    }
}
