package dev.tideline.projector.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Query;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.projector.fixture.MemoryProjector;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.PublishRequest;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.core.io.ClassPathResource;

/** Tries each row of {@code access-table.txt} as each kind of caller, every time on a fresh copy of one community. */
class AccessTableTest {
    /** In every name and text of the community, so that a leak to another tenant shows. */
    private static final String OURS = "ours";

    private static final ServiceDescriptor OPERATIONS =
            PublishRequest.getDescriptor().getFile().getServices().get(0);
    private static final ServiceDescriptor READS =
            GetStateRequest.getDescriptor().getFile().getServices().get(0);
    private static final Caller OUTSIDER =
            Calls.client("outsider").toBuilder().setTenant("other").build();
    private static final List<Caller> CALLERS = List.of(
            Calls.STAFF,
            Calls.client("admin"),
            Calls.client("moderator"),
            Calls.client("member"),
            Calls.client("removed"),
            OUTSIDER);
    private static final Map<Code, String> WORDS = Map.of(
            Code.PERMISSION_DENIED,
            "denied",
            Code.NOT_FOUND,
            "hidden",
            Code.FAILED_PRECONDITION,
            "unfit",
            Code.ALREADY_EXISTS,
            "exists");

    private final MemoryProjector community = MemoryProjector.withMembers("member", "peer", "friend", "banned");
    private final Map<String, String> ids = new HashMap<>();

    private record Row(List<String> outcomes, String method, String fields) {}

    @BeforeEach
    void foundTheCommunity() {
        community.staff("UpdateServer", "name: %s", OURS);
        community.staff("AddEmoji", "name: %s image: 'GIF89a'", OURS);
        community.staff("AddMember", "id: 'admin' permission: PERMISSION_ADMIN display_name: %s", OURS);
        community.staff("AddMember", "id: 'moderator' permission: PERMISSION_MODERATOR");
        community.staff("AddMember", "id: 'removed' permission: PERMISSION_ADMIN");
        ids.put(
                "role",
                community.staff("CreateRole", "name: %s", OURS).getRole().getId());
        ids.put("public", community.newChannel("topic: %s", OURS));
        ids.put("team", community.newChannel("private: true member_ids: ['member', 'peer', 'moderator', 'removed']"));
        ids.put("secret", community.newChannel("private: true member_ids: 'peer'"));
        ids.put(
                "dm",
                community
                        .as("peer", "OpenDm", "member_ids: ['member', 'moderator']")
                        .getChannel()
                        .getId());
        for (String channel : List.of("public", "team", "secret", "dm")) {
            ids.put("in_" + channel, send("peer", channel));
        }
        ids.put("own", send("member", "public"));
        ids.put("workspace", Calls.uuid(1));
        community.staff("PutWorkspace", "id: %s name: %s", Calls.uuid(1), OURS);
        for (String brand : List.of("writable", "readable", "closed")) {
            ids.put(brand, Calls.uuid(ids.size()));
            community.staff("PutBrand", "id: %s workspace_id: %s name: %s", ids.get(brand), Calls.uuid(1), OURS);
            community.staff(
                    "PutRecord", "entity: 'note' id: %s brand_id: %s fields: '{\"ours\":1}'", brand, ids.get(brand));
        }
        for (String brand : List.of("readable", "closed")) {
            community.staff(
                    "Append",
                    "events {type: 'a.b' object_ids: %s brand_id: %s payload: '{\"ours\":1}'}",
                    brand,
                    ids.get(brand));
        }
        community.staff("Grant", "member_id: 'member' brand_id: %s write: true", ids.get("writable"));
        community.staff("Grant", "member_id: 'member' brand_id: %s", ids.get("readable"));
        community.staff("Grant", "member_id: 'removed' workspace_id: %s write: true", Calls.uuid(1));
        ids.put(
                "webhook",
                community
                        .staff("CreateWebhook", "url: 'https://ours.example' member_id: 'member'")
                        .getWebhook()
                        .getId());
        community.staff("RemoveMember", "id: 'removed'");
        community.staff("RemoveMember", "id: 'banned' ban: true");

        Caller otherStaff =
                Calls.STAFF.toBuilder().setTenant(OUTSIDER.getTenant()).build();
        community.call(Calls.operation(otherStaff, "CreateTenant", ""));
        community.call(Calls.operation(otherStaff, "AddMember", "id: 'outsider' permission: PERMISSION_ADMIN"));
    }

    @Test
    void everyMethodHasARow() throws IOException {
        assertThat(rows().map(Row::method))
                .containsAll(Stream.concat(OPERATIONS.getMethods().stream(), READS.getMethods().stream())
                        .map(MethodDescriptor::getName)
                        .toList());
    }

    @TestFactory
    Stream<DynamicTest> eachCallerGetsItsOutcome() throws IOException {
        return rows().map(row -> DynamicTest.dynamicTest(
                row.method() + " " + row.fields(),
                () -> assertThat(CALLERS.stream().map(caller -> outcome(row, caller)))
                        .as("%s %s", row.method(), row.fields())
                        .containsExactlyElementsOf(row.outcomes())));
    }

    private static Stream<Row> rows() throws IOException {
        return new ClassPathResource("access-table.txt", AccessTableTest.class)
                .getContentAsString(UTF_8)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> List.of((line + " ").split(" +", CALLERS.size() + 2)))
                .map(cells -> new Row(
                        cells.subList(0, CALLERS.size()), cells.get(CALLERS.size()), cells.get(CALLERS.size() + 1)));
    }

    private String send(String author, String channel) {
        return community
                .as(author, "SendMessage", "channel_id: %s text: %s", ids.get(channel), OURS)
                .getMessage()
                .getId();
    }

    private String outcome(Row row, Caller caller) {
        String fields = Pattern.compile("\\$(\\w+)")
                .matcher(row.fields())
                .replaceAll(name -> "'"
                        + switch (name.group(1)) {
                            case "self" -> caller.getSubject();
                            case "tenant" -> caller.getTenant();
                            default -> requireNonNull(ids.get(name.group(1)));
                        }
                        + "'");
        MemoryProjector copy = community.fork();
        try {
            boolean writes = OPERATIONS.findMethodByName(row.method()) != null;
            Message answer = writes
                    ? copy.call(Calls.operation(caller, row.method(), fields))
                    : read(copy, caller, row.method(), fields);
            if (caller.equals(OUTSIDER)) {
                assertThat(answer.toString()).doesNotContain(OURS);
                assertThat(copy.head()).isEqualTo(community.head());
            }
            return !writes && isEmptyList(answer) ? "empty" : "ok";
        } catch (Refusal refusal) {
            assertThat(copy.store.rows()).as("the state after a refusal").isEqualTo(community.store.rows());
            return WORDS.getOrDefault(refusal.code(), refusal.code().wireName());
        }
    }

    /** The calls that the gateway finishes itself are let in by the query that is named here. */
    private static Message read(MemoryProjector projector, Caller caller, String method, String fields) {
        String question = switch (method) {
            case "Subscribe", "Feed" -> "View";
            case "SendTyping", "SetPresence" -> "MaySignal";
            default -> method;
        };
        Query query = Calls.query(caller, question, fields);
        Parser<? extends Message> parser =
                method.matches("List.*|ReadEvents|Get(Messages|Records)") && !method.equals("ListEmoji")
                        ? DynamicMessage.getDefaultInstance(
                                        READS.findMethodByName(method).getOutputType())
                                .getParserForType()
                        : Empty.parser();
        return projector.read(parser, query);
    }

    private static boolean isEmptyList(Message answer) {
        return answer.getDescriptorForType().getFields().stream()
                .filter(FieldDescriptor::isRepeated)
                .anyMatch(field -> answer.getRepeatedFieldCount(field) == 0);
    }
}
