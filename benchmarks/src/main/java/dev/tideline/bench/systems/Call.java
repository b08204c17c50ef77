package dev.tideline.bench.systems;

import com.google.protobuf.Message;
import java.util.List;

/** A request to Tideline that has not been encoded yet. */
public interface Call {
    byte[] bytes(Encoding encoding);

    /** A method's request with no header of its own, which a client library can send too. */
    record Plain(String token, Message request, Call encoded) implements Call {
        @Override
        public byte[] bytes(Encoding encoding) {
            return encoded.bytes(encoding);
        }
    }

    static List<byte[]> encode(List<Call> calls, Encoding encoding) {
        return calls.stream().map(call -> call.bytes(encoding)).toList();
    }
}
