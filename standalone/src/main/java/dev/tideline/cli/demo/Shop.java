package dev.tideline.cli.demo;

import static java.util.Objects.requireNonNull;

import dev.tideline.client.ErrorCode;
import dev.tideline.client.Query;
import dev.tideline.client.TidelineClient;
import dev.tideline.client.TidelineException;
import dev.tideline.v1.AddMemberRequest;
import dev.tideline.v1.Channel;
import dev.tideline.v1.CreateChannelRequest;
import dev.tideline.v1.CreateRoleRequest;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.GrantRequest;
import dev.tideline.v1.ListChannelsRequest;
import dev.tideline.v1.PutBrandRequest;
import dev.tideline.v1.PutWorkspaceRequest;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The sample tenant's members, scopes and channels. Setting it up again makes only what is missing. */
public final class Shop {
    enum Room {
        GENERAL,
        ORDERS,
        STOCKROOM,
        REFUNDS
    }

    private final TidelineClient staff;
    private final Map<Room, String> channelIds = new EnumMap<>(Room.class);
    private boolean isNew;

    private Shop(TidelineClient staff) {
        this.staff = staff;
    }

    public static Shop setUp(TidelineClient staff) {
        Shop shop = new Shop(staff);
        for (Label label : Label.values()) {
            shop.addBrand(label);
        }
        String logistics = shop.role("Logistics");
        shop.addMember(Job.SUPPORT);
        shop.addMember(Job.FINANCE);
        shop.addMember(Job.WAREHOUSE, logistics);
        shop.addMember(Job.DISPATCH, logistics);
        shop.addMember(Job.PURCHASING, logistics);
        shop.grantAccess();
        shop.addChannels(logistics);
        return shop;
    }

    String channelId(Room room) {
        return requireNonNull(channelIds.get(room));
    }

    /** Whether this run made the channels, which are then empty. */
    boolean isNew() {
        return isNew;
    }

    private void addBrand(Label label) {
        staff.operate(PutWorkspaceRequest.newBuilder()
                .setId(label.workspaceId())
                .setName(label.workspace)
                .build());
        staff.operate(PutBrandRequest.newBuilder()
                .setId(label.brandId())
                .setName(label.brand)
                .setWorkspaceId(label.workspaceId())
                .build());
    }

    private String role(String name) {
        return staff.read(Query.GET_STATE, GetStateRequest.getDefaultInstance()).getRolesList().stream()
                .filter(role -> role.getName().equals(name))
                .findFirst()
                .orElseGet(() -> staff.operate(
                                CreateRoleRequest.newBuilder().setName(name).build())
                        .getRole())
                .getId();
    }

    private void addMember(Job job, String... roleIds) {
        try {
            staff.operate(AddMemberRequest.newBuilder()
                    .setId(job.id())
                    .setDisplayName(job.displayName)
                    .setPermission(job.permission)
                    .addAllRoleIds(List.of(roleIds))
                    .build());
        } catch (TidelineException e) {
            if (e.code() != ErrorCode.ALREADY_EXISTS) {
                throw e;
            }
        }
    }

    private void grantAccess() {
        staff.operate(
                grant(Job.SUPPORT).setWorkspaceId(Label.OUTDOOR.workspaceId()).build());
        staff.operate(grant(Job.WAREHOUSE).setBrandId(Label.OUTDOOR.brandId()).build());
        for (Label label : List.of(Label.OUTDOOR, Label.TRADE)) {
            staff.operate(grant(Job.FINANCE).setWorkspaceId(label.workspaceId()).build());
            staff.operate(grant(Job.DISPATCH)
                    .setWorkspaceId(label.workspaceId())
                    .setWrite(true)
                    .build());
            staff.operate(grant(Job.PURCHASING)
                    .setWorkspaceId(label.workspaceId())
                    .setWrite(true)
                    .build());
        }
    }

    private void addChannels(String logistics) {
        addChannel(Room.GENERAL, channel("general", "For the whole shop"));
        addChannel(Room.ORDERS, channel("orders", "Questions about orders on their way"));
        addChannel(
                Room.STOCKROOM,
                channel("stockroom", "Counts and deliveries").setPrivate(true).addRoleIds(logistics));
        addChannel(
                Room.REFUNDS,
                channel("refunds", "Approvals, between support and finance")
                        .setPrivate(true)
                        .addMemberIds(Job.SUPPORT.id())
                        .addMemberIds(Job.FINANCE.id()));
    }

    private void addChannel(Room room, CreateChannelRequest.Builder request) {
        Channel channel =
                staff.read(Query.LIST_CHANNELS, ListChannelsRequest.getDefaultInstance()).getChannelsList().stream()
                        .filter(existing -> existing.getName().equals(request.getName()))
                        .findFirst()
                        .orElseGet(() -> {
                            isNew = true;
                            return staff.operate(request.build()).getChannel();
                        });
        channelIds.put(room, channel.getId());
    }

    private static GrantRequest.Builder grant(Job job) {
        return GrantRequest.newBuilder().setMemberId(job.id());
    }

    private static CreateChannelRequest.Builder channel(String name, String topic) {
        return CreateChannelRequest.newBuilder().setName(name).setTopic(topic);
    }
}
