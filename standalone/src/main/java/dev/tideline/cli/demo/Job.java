package dev.tideline.cli.demo;

import dev.tideline.v1.Permission;
import java.util.Locale;

/** The shop's members. */
public enum Job {
    SUPPORT("Support", Permission.PERMISSION_MODERATOR),
    WAREHOUSE("Warehouse", Permission.PERMISSION_MEMBER),
    FINANCE("Finance", Permission.PERMISSION_MEMBER),
    DISPATCH("Dispatch", Permission.PERMISSION_MEMBER),
    PURCHASING("Purchasing", Permission.PERMISSION_MEMBER);

    final String displayName;
    final Permission permission;

    Job(String displayName, Permission permission) {
        this.displayName = displayName;
        this.permission = permission;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
