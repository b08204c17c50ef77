package dev.tideline.domain.event;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The event types that Tideline itself emits. Nobody may publish them. */
public enum OwnType {
    TENANT_CREATED("tenant.created"),
    TENANT_DELETED("tenant.deleted"),
    SERVER_UPDATED("server.updated"),
    EMOJI_CHANGED("emoji.changed"),
    WORKSPACE_CREATED("workspace.created"),
    WORKSPACE_UPDATED("workspace.updated"),
    WORKSPACE_DELETED("workspace.deleted"),
    BRAND_CREATED("brand.created"),
    BRAND_UPDATED("brand.updated"),
    BRAND_DELETED("brand.deleted"),
    ACCESS_GRANTED("access.granted"),
    ACCESS_REVOKED("access.revoked"),
    TOKENS_REVOKED("tokens.revoked"),
    MEMBER_JOINED("member.joined"),
    MEMBER_UPDATED("member.updated"),
    MEMBER_LEFT("member.left"),
    MEMBER_UNBANNED("member.unbanned"),
    MEMBER_ERASED("member.erased"),
    ROLE_UPDATED("role.updated"),
    ROLE_DELETED("role.deleted"),
    CHANNEL_CREATED("channel.created"),
    CHANNEL_UPDATED("channel.updated"),
    CHANNEL_DELETED("channel.deleted"),
    CHANNEL_MODE_CHANGED("channel_mode.changed"),
    MESSAGE_CREATED("message.created"),
    MESSAGE_UPDATED("message.updated"),
    MESSAGE_DELETED("message.deleted"),
    READ_STATE_UPDATED("read_state.updated"),
    OBJECT_ERASED("tideline.object.erased"),
    WEBHOOK_CREATED("tideline.webhook.created"),
    WEBHOOK_UPDATED("tideline.webhook.updated"),
    WEBHOOK_DELETED("tideline.webhook.deleted");

    /** Every type that is added here starts with this, so that it takes no name from a publisher. */
    public static final String RESERVED_PREFIX = "tideline.";

    private static final Map<String, OwnType> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toMap(OwnType::typeName, Function.identity()));

    private final String typeName;

    OwnType(String typeName) {
        this.typeName = typeName;
    }

    /** Null for a published event or a record's event. */
    public static @Nullable OwnType of(String typeName) {
        return BY_NAME.get(typeName);
    }

    public String typeName() {
        return typeName;
    }
}
