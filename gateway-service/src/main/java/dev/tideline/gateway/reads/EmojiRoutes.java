package dev.tideline.gateway.reads;

import com.google.protobuf.ByteString;
import dev.tideline.domain.wire.Wire;
import dev.tideline.gateway.consistency.Consistency;
import dev.tideline.internal.Answer;
import dev.tideline.internal.Emoji;
import dev.tideline.internal.EmojiList;
import dev.tideline.internal.Query;
import dev.tideline.transport.auth.Tokens;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Exchange;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.json.JsonBytes;
import java.util.List;
import java.util.stream.Collectors;
import org.springframework.http.HttpHeaders;
import reactor.core.publisher.Mono;

/** {@code GET /emoji} and the images. Both need a token, as emoji are the tenant's own. */
public record EmojiRoutes(Tokens tokens, Consistency consistency) implements Routes {
    private static final String IMAGES = "/emoji/";

    @Override
    public List<Endpoint> endpoints() {
        return List.of(Endpoint.get("/emoji", this::list), Endpoint.get(IMAGES, this::image));
    }

    private Mono<Void> list(Exchange exchange) {
        return ask(exchange, Query.newBuilder().setListEmoji(true)).flatMap(result -> {
            // A name holds nothing that JSON or a path must escape. The seq makes a replaced image a new URL.
            String items = Wire.decode(EmojiList.parser(), result).getItemsList().stream()
                    .map(emoji -> "{\"name\":\"" + emoji.getName() + "\",\"url\":\"" + IMAGES + emoji.getName() + "?v="
                            + emoji.getSeq() + "\"}")
                    .collect(Collectors.joining(","));
            exchange.response().getHeaders().set(HttpHeaders.CACHE_CONTROL, "no-store");
            return exchange.send(Exchange.JSON, JsonBytes.literal("{\"items\":[" + items + "]}"));
        });
    }

    private Mono<Void> image(Exchange exchange) {
        String name = exchange.request().getURI().getPath().substring(IMAGES.length());
        return ask(exchange, Query.newBuilder().setEmojiImage(name)).flatMap(result -> {
            Emoji emoji = Wire.decode(Emoji.parser(), result);
            HttpHeaders headers = exchange.response().getHeaders();
            // Whatever else the bytes could pass for, a browser may not sniff or run them.
            headers.set("x-content-type-options", "nosniff");
            headers.set("content-security-policy", "default-src 'none'; sandbox");
            headers.set(HttpHeaders.CACHE_CONTROL, "private, max-age=3600");
            headers.add(HttpHeaders.VARY, HttpHeaders.AUTHORIZATION);
            return exchange.send(emoji.getMediaType(), emoji.getImage().toByteArray());
        });
    }

    private Mono<ByteString> ask(Exchange exchange, Query.Builder query) {
        return exchange.caller(tokens)
                .flatMap(caller -> consistency.read(query.setCaller(caller).build()))
                .map(Answer::getResult);
    }
}
