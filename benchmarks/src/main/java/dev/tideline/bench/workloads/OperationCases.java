package dev.tideline.bench.workloads;

import static dev.tideline.bench.workloads.CallCase.large;
import static dev.tideline.bench.workloads.CallCase.small;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.tideline.bench.systems.Call;
import dev.tideline.bench.systems.Events;
import dev.tideline.v1.AddEmojiRequest;
import dev.tideline.v1.AddMemberRequest;
import dev.tideline.v1.AppendRequest;
import dev.tideline.v1.CreateRoleRequest;
import dev.tideline.v1.CreateTenantRequest;
import dev.tideline.v1.DeleteBrandRequest;
import dev.tideline.v1.DeleteEmojiRequest;
import dev.tideline.v1.DeleteRecordRequest;
import dev.tideline.v1.DeleteRoleRequest;
import dev.tideline.v1.DeleteTenantRequest;
import dev.tideline.v1.DeleteWorkspaceRequest;
import dev.tideline.v1.EraseMemberRequest;
import dev.tideline.v1.EraseObjectRequest;
import dev.tideline.v1.GrantRequest;
import dev.tideline.v1.NewEvent;
import dev.tideline.v1.PublishRequest;
import dev.tideline.v1.PutBrandRequest;
import dev.tideline.v1.PutWorkspaceRequest;
import dev.tideline.v1.RemoveMemberRequest;
import dev.tideline.v1.RevokeRequest;
import dev.tideline.v1.RevokeTokensRequest;
import dev.tideline.v1.SetMemberRolesRequest;
import dev.tideline.v1.UnbanRequest;
import dev.tideline.v1.UpdateMemberRequest;
import dev.tideline.v1.UpdateRoleRequest;
import dev.tideline.v1.UpdateServerRequest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** The methods of OperationService about tenants, business events and members. */
final class OperationCases {
    /** With the unmeasured calls, this stays within a tenant's 1,000 roles. */
    private static final int ROLE_CALLS = 600;

    private static final byte[] PNG_START = HexFormat.of().parseHex("89504e470d0a1a0a0000000d49484452");

    /** Builds the request for one of the things that were made beforehand. */
    interface About {
        Message.Builder request(String id);
    }

    private OperationCases() {}

    static List<CallCase> all() {
        return Stream.of(tenants(), events(), members()).flatMap(List::stream).toList();
    }

    private static List<CallCase> tenants() {
        IntFunction<Message.Builder> workspace =
                i -> PutWorkspaceRequest.newBuilder().setId(Stage.uuid(i)).setName("Workspace");
        IntFunction<Message.Builder> brand = i -> PutBrandRequest.newBuilder()
                .setId(Stage.uuid(i))
                .setName("Brand")
                .setWorkspaceId(Events.WORKSPACE);
        return List.of(
                small(
                        "CreateTenant",
                        stage -> stage.each(i -> stage.tideline
                                .nameTenant()
                                .staff()
                                .call(CreateTenantRequest.newBuilder().setName("New")))),
                small(
                        "DeleteTenant",
                        stage -> stage.tideline.createTenants(stage.calls).stream()
                                .map(tenant -> tenant.staff()
                                        .call(DeleteTenantRequest.newBuilder().setTenant(tenant.id())))
                                .toList()),
                staff("UpdateServer", i -> UpdateServerRequest.newBuilder().setName("Name " + i)),
                staff("AddEmoji, 1 KiB", i -> emoji(i, 1 << 10)),
                large("AddEmoji, 256 KiB", stage -> stage.asStaff(i -> emoji(i, 256 << 10))),
                undo(
                        "DeleteEmoji",
                        i -> emoji(i, 1 << 10),
                        i -> DeleteEmojiRequest.newBuilder().setName("emoji" + i)),
                staff("PutWorkspace", workspace),
                undo(
                        "DeleteWorkspace",
                        workspace,
                        i -> DeleteWorkspaceRequest.newBuilder().setId(Stage.uuid(i))),
                staff("PutBrand", brand),
                undo("DeleteBrand", brand, i -> DeleteBrandRequest.newBuilder().setId(Stage.uuid(i))));
    }

    private static List<CallCase> events() {
        return List.of(
                staff("Publish, 1 event", i -> Events.batch(i, 1).toBuilder()),
                large(
                        "Publish, 1,000 varied events",
                        stage -> stage.asStaff(i -> Events.variedBatch(i, 1_000).toBuilder())),
                small(
                        "Append, 1 event",
                        stage -> stage.asStaff(i -> AppendRequest.newBuilder()
                                .addAllEvents(Events.batch(i, 1).getEventsList()))),
                large(
                        "Append, 1,000 varied events",
                        stage -> stage.asStaff(i -> AppendRequest.newBuilder()
                                .addAllEvents(Events.variedBatch(i, 1_000).getEventsList()))),
                small(
                        "EraseObject",
                        stage -> stage.asStaff(
                                i -> EraseObjectRequest.newBuilder().setObjectId("order-" + i))),
                large("Publish, 1,000 events", stage -> stage.asStaff(i -> Events.batch(i, 1_000).toBuilder())),
                large(
                        "Publish, a payload of 240 KiB",
                        stage -> stage.asStaff(i -> PublishRequest.newBuilder()
                                .addEvents(NewEvent.newBuilder()
                                        .setType("order.updated")
                                        .setPayload(Stage.object(i, 4_000))))),
                staff("PutRecord, 5 fields", i -> Stage.record(i, 5)),
                large("PutRecord, 1,000 fields", stage -> stage.asStaff(i -> Stage.record(i, 1_000))),
                large("PutRecord, 1 field of 1,000", stage -> {
                    stage.tenant.run(Stage.record(0, 1_000));
                    return stage.asStaff(i -> Stage.record(0, 0).setFields(Stage.object(i + 1, 1)));
                }),
                about(
                        "DeleteRecord",
                        stage -> stage.records(stage.calls),
                        id -> DeleteRecordRequest.newBuilder()
                                .setEntity("order")
                                .setId(id)));
    }

    private static List<CallCase> members() {
        Function<Stage, List<String>> members = stage -> stage.members(stage.calls);
        Function<Stage, List<String>> roles = stage -> stage.roles(stage.calls);
        About grant = id -> GrantRequest.newBuilder().setMemberId(id).setBrandId(Events.BRAND);
        return List.of(
                staff(
                        "AddMember",
                        i -> AddMemberRequest.newBuilder().setId("new-" + i).setDisplayName("New")),
                about(
                        "UpdateMember",
                        members,
                        id -> UpdateMemberRequest.newBuilder().setId(id).setDisplayName("Other")),
                small("SetMemberRoles", stage -> {
                    List<String> held = stage.roles(3);
                    return asStaff(
                            stage,
                            members.apply(stage),
                            id -> SetMemberRolesRequest.newBuilder()
                                    .setMemberId(id)
                                    .addAllRoleIds(held));
                }),
                about(
                        "RemoveMember",
                        members,
                        id -> RemoveMemberRequest.newBuilder().setId(id)),
                about(
                        "Unban",
                        after(
                                members,
                                id -> RemoveMemberRequest.newBuilder().setId(id).setBan(true)),
                        id -> UnbanRequest.newBuilder().setId(id)),
                about(
                        "EraseMember",
                        members,
                        id -> EraseMemberRequest.newBuilder().setId(id)),
                about(
                        "RevokeTokens",
                        members,
                        id -> RevokeTokensRequest.newBuilder().setMemberId(id)),
                about("Grant", members, grant),
                about(
                        "Revoke",
                        after(members, grant),
                        id -> RevokeRequest.newBuilder().setMemberId(id).setBrandId(Events.BRAND)),
                staff("CreateRole", i -> CreateRoleRequest.newBuilder().setName("role-" + i))
                        .times(ROLE_CALLS),
                about(
                                "UpdateRole",
                                roles,
                                id -> UpdateRoleRequest.newBuilder().setId(id).setName("new-" + id))
                        .times(ROLE_CALLS),
                about("DeleteRole", roles, id -> DeleteRoleRequest.newBuilder().setId(id))
                        .times(ROLE_CALLS));
    }

    static CallCase staff(String name, IntFunction<Message.Builder> request) {
        return small(name, stage -> stage.asStaff(request));
    }

    private static CallCase undo(String name, IntFunction<Message.Builder> make, IntFunction<Message.Builder> remove) {
        return small(name, stage -> {
            stage.prepare(stage.calls, make);
            return stage.asStaff(remove);
        });
    }

    static CallCase about(String name, Function<Stage, List<String>> ids, About about) {
        return small(name, stage -> asStaff(stage, ids.apply(stage), about));
    }

    private static Function<Stage, List<String>> after(Function<Stage, List<String>> make, About change) {
        return stage -> {
            List<String> ids = make.apply(stage);
            stage.prepare(asStaff(stage, ids, change));
            return ids;
        };
    }

    static List<Call> asStaff(Stage stage, List<String> ids, About about) {
        return ids.stream()
                .map(id -> stage.tenant.staff().call(about.request(id)))
                .toList();
    }

    static AddEmojiRequest.Builder emoji(int number, int bytes) {
        return AddEmojiRequest.newBuilder()
                .setName("emoji" + number)
                .setImage(ByteString.copyFrom(Arrays.copyOf(PNG_START, bytes)));
    }
}
