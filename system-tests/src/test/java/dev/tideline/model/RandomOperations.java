package dev.tideline.model;

import static dev.tideline.projector.fixture.Calls.STAFF;

import dev.tideline.domain.event.Epochs;
import dev.tideline.domain.event.EventId;
import dev.tideline.internal.Caller;
import dev.tideline.internal.Operation;
import dev.tideline.internal.Operation.RequestCase;
import dev.tideline.model.World.Post;
import dev.tideline.model.World.Room;
import dev.tideline.projector.fixture.Calls;
import dev.tideline.v1.Match;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws batches of operations. Most are likely to succeed; the rest have any caller, or name what is gone or hidden. */
final class RandomOperations {
    /** More than one member's row each can stand for, and than the index lists one by one. */
    private static final int CROWD = 72;

    /** Some ids start alike, as their keys then do. */
    private static final List<String> REGULARS = List.of("al", "ali", "bo", "auth0|42", "a@b.c", "zo\u00eb");

    private static final List<RequestCase> KINDS = Arrays.stream(RequestCase.values())
            .flatMap(kind -> Collections.nCopies(weightOf(kind), kind).stream())
            .toList();

    private final Random random;
    private final boolean crowded;
    private final boolean chatty;
    private final List<Operation> keyed = new ArrayList<>();
    private World world = new World();
    private long head;
    private int requests;

    RandomOperations(Random random, boolean crowded, boolean chatty) {
        this.random = random;
        this.crowded = crowded;
        this.chatty = chatty;
    }

    List<Operation> nextBatch(Model model) {
        world = Objects.requireNonNullElseGet(model.world, World::new);
        head = model.head;
        Stream<Operation> batch;
        if (model.world == null) {
            batch = founding();
        } else if (chatty && chance(8)) {
            Room room = pick(world.rooms.values(), null);
            batch = Stream.generate(() -> send(room)).limit(90);
        } else {
            batch = Stream.generate(this::next).limit(chance(30) ? 1 : 1 + random.nextInt(20));
        }
        return batch.map(operation ->
                        operation.toBuilder().setRequestId("r" + requests++).build())
                .toList();
    }

    private static int weightOf(RequestCase kind) {
        return switch (kind) {
            case REQUEST_NOT_SET -> 0;
            case CREATE_TENANT, DELETE_TENANT, DELETE_WORKSPACE, ERASE_MEMBER -> 1;
            case DELETE_BRAND,
                    DELETE_CHANNEL,
                    DELETE_ROLE,
                    REMOVE_MEMBER,
                    ADD_EMOJI,
                    DELETE_EMOJI,
                    UPDATE_SERVER,
                    SEEK_WEBHOOK,
                    ROTATE_WEBHOOK_SECRET,
                    TEST_WEBHOOK,
                    DELETE_WEBHOOK -> 2;
            case SEND_MESSAGE -> 30;
            case APPEND -> 16;
            case EDIT_MESSAGE, DELETE_MESSAGE, MARK_READ, ADD_MEMBER, PUT_RECORD, GRANT -> 10;
            default -> 4;
        };
    }

    private Stream<Operation> founding() {
        return Stream.of(
                        Stream.of(next(), op(STAFF, "CreateTenant", ""), op(STAFF, "CreateRole", "name: 'crew'")),
                        Stream.of(op(STAFF, "PutWorkspace", "id: %s", Calls.uuid(0))),
                        REGULARS.stream()
                                .map(id -> op(STAFF, "AddMember", "id: %s permission: %s", id, random.nextInt(3))),
                        IntStream.range(0, crowded ? CROWD : 0)
                                .mapToObj(index -> op(STAFF, "AddMember", "id: %s", "m" + index)),
                        Stream.of(op(STAFF, "CreateChannel", "name: 'general'")))
                .flatMap(Function.identity());
    }

    private Operation next() {
        if (!keyed.isEmpty() && chance(5)) {
            return pick(keyed, null);
        }
        Operation operation = draw(pick(KINDS, null));
        if (chance(15)) {
            Caller.Builder caller = (chance(20) ? Calls.staff(member()) : Calls.client(member())).toBuilder();
            operation = operation.toBuilder()
                    .setCaller(chance(30) ? caller.clearIssuedAtEpochSecond() : caller)
                    .build();
        }
        if (chance(15)) {
            operation = Calls.keyed("k" + random.nextInt(200), operation);
            keyed.add(operation);
        }
        return operation;
    }

    private Operation draw(RequestCase kind) {
        Caller admin = chance(70) ? STAFF : Calls.client(member());
        Room room = chance(97) ? pick(world.rooms.values(), null) : null;
        String channel = idOf(room);
        Post post = pick(world.posts.values(), new Post());
        String message = post.message.getId().isEmpty() ? "gone-1" : post.message.getId();
        Caller reader = seer(world.rooms.get(post.message.getChannelId()));
        Caller author = post.message.getAuthorId().isEmpty() ? reader : Calls.client(post.message.getAuthorId());
        Caller anyone = Calls.client(member());
        WebhookRules.Hook hook = pick(world.webhooks.values(), new WebhookRules.Hook());
        String webhook = hook.shown.getId().isEmpty() ? "gone" : hook.shown.getId();
        return switch (kind) {
            case CREATE_TENANT -> op(admin, "CreateTenant", "");
            case DELETE_TENANT -> op(chance(15) ? STAFF : anyone, "DeleteTenant", "tenant: %s", Calls.TENANT);
            case UPDATE_SERVER -> op(admin, "UpdateServer", "description: %s", word());
            case ADD_EMOJI -> op(admin, "AddEmoji", "name: %s image: 'GIF89a'", word());
            case DELETE_EMOJI -> op(admin, "DeleteEmoji", "name: %s", word());
            case PUT_WORKSPACE -> op(admin, "PutWorkspace", "id: %s name: %s", workspace(), word());
            case DELETE_WORKSPACE -> op(chance(40) ? admin : anyone, "DeleteWorkspace", "id: %s", workspace());
            case PUT_BRAND -> op(admin, "PutBrand", "id: %s name: %s workspace_id: %s", brand(), word(), workspace());
            case DELETE_BRAND -> op(admin, "DeleteBrand", "id: %s", brand());
            case GRANT -> op(admin, "Grant", "member_id: %s write: %s " + area(), member(), chance(50));
            case REVOKE -> op(admin, "Revoke", "member_id: %s " + area(), member());
            case PUBLISH ->
                op(admin, "Publish", String.join(" ", some(1, 3, () -> "events {type: 'order.paid' " + scope() + "}")));
            case APPEND -> op(admin, "Append", String.join(" ", appendParts()));
            case ERASE_OBJECT -> op(admin, "EraseObject", "object_id: %s", word());
            case PUT_RECORD -> op(admin, "PutRecord", put(word() + word()));
            case DELETE_RECORD -> op(admin, "DeleteRecord", "entity: 'note' id: %s", word() + word());
            case ADD_MEMBER ->
                op(admin, "AddMember", "id: %s display_name: %s role_ids: %s", member(), word(), roles());
            case UPDATE_MEMBER ->
                op(
                        admin,
                        "UpdateMember",
                        "id: %s "
                                + (chance(50) ? "display_name: '" + word() + "'" : "permission: " + random.nextInt(3)),
                        member());
            case SET_MEMBER_ROLES -> op(admin, "SetMemberRoles", "member_id: %s role_ids: %s", member(), roles());
            case REMOVE_MEMBER -> op(admin, "RemoveMember", "id: %s ban: %s", member(), chance(30));
            case UNBAN -> op(admin, "Unban", "id: %s", member());
            case ERASE_MEMBER -> op(admin, "EraseMember", "id: %s", member());
            case REVOKE_TOKENS -> op(admin, "RevokeTokens", "member_id: %s", member());
            case CREATE_ROLE -> op(admin, "CreateRole", "name: %s", word());
            case UPDATE_ROLE -> op(admin, "UpdateRole", "id: %s name: %s", role(), word());
            case DELETE_ROLE -> op(admin, "DeleteRole", "id: %s", role());
            case CREATE_CHANNEL ->
                op(
                        admin,
                        "CreateChannel",
                        "name: %s private: %s role_ids: %s member_ids: %s",
                        word(),
                        chance(50),
                        roles(),
                        invitees());
            case UPDATE_CHANNEL -> op(admin, "UpdateChannel", "id: %s topic: %s", channel, word());
            case SET_CHANNEL_ACCESS ->
                op(admin, "SetChannelAccess", "id: %s private: %s role_ids: %s", channel, chance(50), roles());
            case ADD_CHANNEL_MEMBERS ->
                op(admin, "AddChannelMembers", "channel_id: %s member_ids: %s", channel, invitees());
            case REMOVE_CHANNEL_MEMBERS ->
                op(admin, "RemoveChannelMembers", "channel_id: %s member_ids: %s", channel, invitees());
            case DELETE_CHANNEL -> op(admin, "DeleteChannel", "id: %s", channel);
            case OPEN_DM -> op(anyone, "OpenDm", "member_ids: %s", some(1, chance(80) ? 1 : 3, this::member));
            case JOIN_CHANNEL -> op(anyone, "JoinChannel", "channel_id: %s", channel);
            case LEAVE_CHANNEL -> op(seer(room), "LeaveChannel", "channel_id: %s", channel);
            case SET_CHANNEL_MODE -> op(admin, "SetChannelMode", "mode: %s", chance(chatty ? 92 : 60) ? 1 : 2);
            case SEND_MESSAGE -> send(room);
            case EDIT_MESSAGE -> op(author, "EditMessage", "id: %s text: %s", message, text());
            case DELETE_MESSAGE -> op(chance(70) ? author : reader, "DeleteMessage", "id: %s", message);
            case ADD_REACTION -> op(reader, "AddReaction", "message_id: %s emoji: %s", message, word());
            case REMOVE_REACTION -> unreact(post, message, reader);
            case MARK_READ ->
                op(
                        seer(room),
                        "MarkRead",
                        "channel_id: %s seq: %s",
                        chance(25) ? "" : channel,
                        chance(30) ? 0 : random.nextLong(head + 20));
            case CREATE_WEBHOOK -> op(admin, "CreateWebhook", "url: %s " + scope(), url());
            case UPDATE_WEBHOOK ->
                op(
                        admin,
                        "UpdateWebhook",
                        "id: %s " + (chance(50) ? "url: '" + url() + "'" : "paused: " + chance(30)),
                        webhook);
            case SEEK_WEBHOOK -> op(admin, "SeekWebhook", "id: %s after: %s", webhook, cursor());
            case ROTATE_WEBHOOK_SECRET -> op(admin, "RotateWebhookSecret", "id: %s", webhook);
            case TEST_WEBHOOK -> op(admin, "TestWebhook", "id: %s", webhook);
            case DELETE_WEBHOOK -> op(admin, "DeleteWebhook", "id: %s", webhook);
            case REPORT_WEBHOOKS ->
                op(
                        STAFF,
                        "ReportWebhooks",
                        "entries {id: %s updated_seq: %s sought_seq: %s progress {cursor: %s} disabling_reason: %s}",
                        webhook,
                        chance(80) ? hook.updatedSeq : 0,
                        chance(80) ? hook.soughtSeq : 0,
                        cursor(),
                        chance(40) ? "gone" : "");
            case REQUEST_NOT_SET -> throw new IllegalArgumentException("No request");
        };
    }

    List<Match> matches() {
        return op(STAFF, "Append", "events {type: 'a.b'} " + condition())
                .getAppend()
                .getConditions(0)
                .getMatchesList();
    }

    private List<String> appendParts() {
        List<String> parts = new ArrayList<>(some(
                1,
                4,
                () -> "events {type: '" + type() + "' " + objects() + scope() + " payload: '{\"n\":"
                        + random.nextInt(99) + "}' metadata {key: 'by' value: '" + word() + "'}}"));
        parts.addAll(some(0, chance(50) ? 0 : 2, this::condition));
        parts.addAll(some(0, chance(70) ? 0 : 1, () -> "put_records {" + put("red" + word()) + "}"));
        parts.addAll(some(0, chance(90) ? 0 : 1, () -> "delete_records {entity: 'note' id: 'blue" + word() + "'}"));
        return parts;
    }

    private String condition() {
        Supplier<String> pattern =
                () -> "types: '" + (chance(50) ? type() : pick(List.of("*", "a.*", "a.b.*", "a.b.c.d.*"), null)) + "' ";
        return "conditions {after_seq: " + Math.max(0, head + 2 - random.nextInt(30))
                + String.join(
                        "",
                        some(
                                0,
                                2,
                                () -> " matches {" + String.join("", some(0, 2, pattern)) + objects()
                                        + (chance(50) ? scope() : "") + "}"))
                + "}";
    }

    private String url() {
        return "https://" + word() + ".example/hook";
    }

    private String cursor() {
        return new EventId("0".repeat(Epochs.LENGTH), random.nextInt(1000)).toString();
    }

    private String type() {
        return pick(List.of("a.b", "a.b.c", "a.b.c.d.e", "a.b.c.d.f", "ab.c"), null);
    }

    private String objects() {
        return String.join("", some(0, 2, () -> "object_ids: '" + word() + "' "));
    }

    private String put(String id) {
        return "entity: 'note' id: '" + id + "' fields: '{\"n\":" + random.nextInt(3) + "}' " + scope()
                + (chance(20) ? " expected_version: " + random.nextInt(3) : "");
    }

    private Operation send(Room room) {
        Collection<Post> roots =
                room == null || chance(75) ? List.of() : chance(95) ? room.posts : world.posts.values();
        String root = pick(roots, new Post()).message.getId();
        return op(seer(room), "SendMessage", "channel_id: %s text: %s thread_root_id: %s", idOf(room), text(), root);
    }

    private Operation unreact(Post post, String message, Caller reader) {
        String emoji = pick(post.reactors.keySet(), word());
        String reactor = pick(post.reactors.getOrDefault(emoji, Set.of()), reader.getSubject());
        return op(Calls.client(reactor), "RemoveReaction", "message_id: %s emoji: %s", message, emoji);
    }

    private static Operation op(Caller caller, String method, String fields, Object... values) {
        return Calls.operation(caller, method, fields, values);
    }

    private static String idOf(Room room) {
        return room == null ? "gone" : room.channel.getId();
    }

    private Caller seer(Room room) {
        List<String> seers = REGULARS.stream()
                .filter(id -> room != null && world.sees(world.members.get(id), room))
                .toList();
        return Calls.client(chance(90) ? pick(seers, member()) : member());
    }

    private String member() {
        return crowded && chance(20) ? "m" + random.nextInt(CROWD) : pick(REGULARS, null);
    }

    private List<String> invitees() {
        return crowded && chance(40)
                ? world.members.keySet().stream().filter(id -> chance(85)).toList()
                : some(0, 3, this::member);
    }

    private String role() {
        return chance(95) ? pick(world.roles.keySet(), "gone") : "gone";
    }

    private List<String> roles() {
        return some(0, 2, this::role);
    }

    private String workspace() {
        return Calls.uuid(chance(70) ? 0 : 1 + random.nextInt(2));
    }

    private String brand() {
        return Calls.uuid(10 + random.nextInt(4));
    }

    private String area() {
        return chance(40) ? "workspace_id: '" + workspace() + "'" : "brand_id: '" + brand() + "'";
    }

    private String scope() {
        return chance(50) ? area() : chance(50) ? "member_id: '" + pick(REGULARS.subList(0, 5), null) + "'" : "";
    }

    private String word() {
        return pick(List.of("red", "blue", "green"), null);
    }

    private String text() {
        return word() + String.join("", some(0, 3, () -> " <@" + (chance(40) ? "al" : member()) + ">"));
    }

    private List<String> some(int least, int most, Supplier<String> one) {
        return Stream.generate(one).limit(random.nextInt(least, most + 1)).toList();
    }

    private <T> T pick(Collection<T> options, T otherwise) {
        return options.isEmpty() ? otherwise : List.copyOf(options).get(random.nextInt(options.size()));
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }
}
