package dev.tideline.transport.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.tideline.domain.Fuzz;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.PublishRequest;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class ProtoJsonTest {
    private static final JsonMapper JSON = new JsonMapper();
    private static final int[] CHARACTERS = "aZ0 \"\\/<'\n\t\0\37\177\u00e9\u2028\ufeff\ud83c\udf0a"
            .codePoints()
            .toArray();

    /** Every request and response of the public services. */
    private static final List<Descriptor> TYPES = Stream.of(
                    PublishRequest.getDescriptor(), GetStateRequest.getDescriptor())
            .flatMap(type -> type.getFile().getServices().get(0).getMethods().stream())
            .flatMap(method -> Stream.of(method.getInputType(), method.getOutputType()))
            .distinct()
            .toList();

    @Property(tries = 20, seed = "1", shrinking = ShrinkingMode.OFF)
    void agreesWithProtobufsOwnMapping(@ForAll Random random) throws IOException {
        for (Descriptor type : TYPES) {
            Message message = randomMessage(type, random);
            String standard = JsonFormat.printer().print(message);
            String other = JsonFormat.printer()
                    .preservingProtoFieldNames()
                    .printingEnumsAsInts()
                    .print(message);

            assertThat(JSON.readTree(ProtoJson.print(message))).isEqualTo(JSON.readTree(standard));
            assertThat(parse(standard, message.getDefaultInstanceForType())).isEqualTo(message);
            assertThat(parse(other, message.getDefaultInstanceForType())).isEqualTo(message);
        }
    }

    @Property(tries = 150, seed = "1", shrinking = ShrinkingMode.OFF)
    void damagedJsonIsRefusedOrReadAsSomethingThatPrints(@ForAll Random random) {
        for (Descriptor type : TYPES) {
            Message prototype = DynamicMessage.getDefaultInstance(type);
            byte[] damaged = Fuzz.damage(ProtoJson.print(randomMessage(type, random)), random);

            Fuzz.unlessInvalid(() -> ProtoJson.parse(damaged, prototype))
                    .ifPresent(read -> assertThat(ProtoJson.parse(ProtoJson.print(read), prototype))
                            .isEqualTo(read));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"evnts":[]}                                     | 'evnts' is not a field
            {"events":[{},{"actor":{"knd":""}}]}             | events[1].actor.'knd' is not a field
            {"events":[{"brandId":"","brand_id":""}]}        | given twice
            {"events":{}}                                    | events must be an array
            {"events":[null]}                                | events[0] must be an object
            {"events":[{"type":1}]}                          | type must be a string
            {"events":[{"type":"\\ud800"}]}                  | surrogate
            {"events":[{"schemaVersion":1.5}]}               | whole number
            {"events":[{"schemaVersion":"1e999999999"}]}     | whole number
            {"events":[{"schemaVersion":9223372036854775808}]} | whole number
            {} {}                                            | more after
            []                                               | expected a JSON object
            {"events":[                                      | malformed JSON
            """)
    void aRefusalNamesItsCause(String json, String cause) {
        assertThatThrownBy(() -> parse(json, PublishRequest.getDefaultInstance()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }

    private static Message parse(String json, Message prototype) {
        return ProtoJson.parse(json.getBytes(UTF_8), prototype);
    }

    private static Message randomMessage(Descriptor type, Random random) {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        for (FieldDescriptor field : type.getFields()) {
            for (int count = random.nextInt(3); count > 0; count--) {
                if (field.isMapField()) {
                    Message entry = (Message) randomValue(field, random);
                    FieldDescriptor key = field.getMessageType().findFieldByName("key");
                    message.addRepeatedField(
                            field,
                            entry.toBuilder()
                                    .setField(
                                            key,
                                            "k".repeat(count - 1)
                                                    + entry.getField(key)
                                                            .toString()
                                                            .replace("k", ""))
                                    .build());
                } else if (field.isRepeated()) {
                    message.addRepeatedField(field, randomValue(field, random));
                } else {
                    message.setField(field, randomValue(field, random));
                }
            }
        }
        return message.build();
    }

    private static Object randomValue(FieldDescriptor field, Random random) {
        long number = random.nextInt(4) == 0 ? 0 : random.nextLong() >> random.nextInt(64);
        int[] text = random.ints(random.nextInt(8), 0, CHARACTERS.length)
                .map(index -> CHARACTERS[index])
                .toArray();
        return switch (field.getJavaType()) {
            case STRING -> new String(text, 0, text.length);
            case BYTE_STRING -> ByteString.copyFrom(BigInteger.valueOf(number).toByteArray());
            case LONG -> number;
            case INT -> (int) number;
            case BOOLEAN -> random.nextBoolean();
            case ENUM ->
                field.getEnumType()
                        .getValues()
                        .get(random.nextInt(field.getEnumType().getValues().size()));
            case MESSAGE -> randomMessage(field.getMessageType(), random);
            case FLOAT, DOUBLE -> random.nextDouble();
        };
    }
}
