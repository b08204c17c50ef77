package dev.tideline.it;

import static dev.tideline.it.PlainCaller.json;
import static dev.tideline.it.PlainCaller.ok;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.PublishRequest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SchemaIT {
    private final PlainCaller staff = PlainCaller.staffOfNewTenant(TestServer.shared());
    private final JsonNode schema = ok(staff.withToken("").get("/schema.json"));
    private final JsonNode openApi = ok(staff.withToken("").get("/openapi.json"));

    @Test
    void bothDocumentsHaveEveryCall() {
        List<String> methods = Stream.of(PublishRequest.getDescriptor(), GetStateRequest.getDescriptor())
                .flatMap(type -> type.getFile().getServices().get(0).getMethods().stream())
                .map(method -> "/" + method.getService().getFullName() + "/" + method.getName())
                .toList();
        assertThat(openApi.get("paths").propertyNames())
                .containsAll(methods)
                .contains("/v1/events", "/v1/events/stream", "/v1/subscribe", "/v1/stream-ticket", "/emoji");
        assertThat(schema.get("calls"))
                .allMatch(call -> !call.get("description").asString().isBlank())
                .extracting(call -> call.get("path").asString())
                .containsExactlyElementsOf(openApi.get("paths").propertyNames());
    }

    @Test
    void typesCarryTheCommentsOfTheProtos() {
        assertThat(schema.at("/$defs/Channel/description").asString()).isEqualTo("A place for messages.");
        assertThat(schema.at("/$defs/Message/properties/threadRootId/description")
                        .asString())
                .isEqualTo("Set on a reply.");
    }

    @Test
    void everyReferenceResolves() {
        for (JsonNode document : List.of(schema, openApi)) {
            assertThat(document.findValuesAsString("$ref"))
                    .isNotEmpty()
                    .noneMatch(ref -> document.at(ref.substring(1)).isMissingNode());
        }
    }

    /** The refusal of an unknown parameter lists those that the server takes. */
    @ParameterizedTest
    @ValueSource(strings = {"/v1/events", "/v1/events/stream", "/v1/subscribe"})
    void theDescribedParametersAreTheAcceptedOnes(String path) {
        String refusal =
                json(staff.get(path + "?unknown=1").body()).get("message").asString();
        List<String> accepted = Stream.of(refusal.split("they are ", 2)[1].split(", ", -1))
                .filter(name -> !name.equals("ticket"))
                .toList();
        assertThat(schema.get("calls"))
                .filteredOn(call -> call.get("path").asString().equals(path))
                .flatExtracting(call -> call.at("/input/properties").propertyNames())
                .containsExactlyInAnyOrderElementsOf(accepted);
    }
}
