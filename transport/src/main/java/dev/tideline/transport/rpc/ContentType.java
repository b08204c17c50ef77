package dev.tideline.transport.rpc;

import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request's media type, which picks the protocol and the encoding. The response has the same one. */
record ContentType(String name, Protocol protocol, Encoding encoding) {
    private static final Map<String, ContentType> KNOWN = Stream.of(
                    new ContentType("application/json", Protocol.CONNECT_UNARY, Encoding.JSON),
                    new ContentType("application/proto", Protocol.CONNECT_UNARY, Encoding.BINARY),
                    new ContentType("application/connect+json", Protocol.CONNECT_STREAM, Encoding.JSON),
                    new ContentType("application/connect+proto", Protocol.CONNECT_STREAM, Encoding.BINARY),
                    new ContentType("application/grpc", Protocol.GRPC, Encoding.BINARY),
                    new ContentType("application/grpc+proto", Protocol.GRPC, Encoding.BINARY),
                    new ContentType("application/grpc+json", Protocol.GRPC, Encoding.JSON),
                    new ContentType("application/grpc-web", Protocol.GRPC_WEB, Encoding.BINARY),
                    new ContentType("application/grpc-web+proto", Protocol.GRPC_WEB, Encoding.BINARY),
                    new ContentType("application/grpc-web+json", Protocol.GRPC_WEB, Encoding.JSON))
            .collect(Collectors.toMap(ContentType::name, Function.identity()));

    static @Nullable ContentType of(@Nullable String header) {
        if (header == null) {
            return null;
        }
        int parameters = header.indexOf(';');
        return KNOWN.get((parameters < 0 ? header : header.substring(0, parameters))
                .strip()
                .toLowerCase(Locale.ROOT));
    }
}
