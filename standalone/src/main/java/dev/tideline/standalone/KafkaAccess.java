package dev.tideline.standalone;

import static org.apache.kafka.common.acl.AclOperation.ALL;
import static org.apache.kafka.common.acl.AclOperation.ALTER_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.acl.AclPermissionType.ALLOW;
import static org.apache.kafka.common.acl.AclPermissionType.DENY;

import dev.tideline.kafka.KafkaClients;
import dev.tideline.kafka.Topics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** What each kind of Kafka client needs and no more. */
public final class KafkaAccess {
    private final String principal;
    private final List<AclBinding> rules = new ArrayList<>();

    private KafkaAccess(String user) {
        principal = "User:" + user;
    }

    public static KafkaAccess ingest(String user) {
        return new KafkaAccess(user)
                .topic(Topics.OPERATIONS, WRITE)
                .topic(Topics.REPLIES, READ)
                .rule(ALLOW, projectors(ResourceType.GROUP), DESCRIBE);
    }

    public static KafkaAccess projector(String user) {
        KafkaAccess access = new KafkaAccess(user);
        Topics.ALL.forEach(topic -> access.topic(topic, DESCRIBE, ALTER_CONFIGS));
        return access.topic(Topics.OPERATIONS, READ, WRITE, DELETE)
                .topic(Topics.REPLIES, WRITE)
                .topic(Topics.PREVIEWS, WRITE)
                .topic(Topics.EVENTS, READ, WRITE, DELETE)
                .topic(Topics.ERASURES, READ, WRITE, DELETE)
                .topic(Topics.WEBHOOKS, WRITE)
                .topic(Topics.CHANGELOG, READ, WRITE)
                .rule(ALLOW, projectors(ResourceType.GROUP), READ)
                .rule(ALLOW, projectors(ResourceType.TRANSACTIONAL_ID), WRITE);
    }

    public static KafkaAccess gateway(String user) {
        return new KafkaAccess(user)
                .topic(Topics.EVENTS, READ)
                .topic(Topics.PREVIEWS, READ)
                .topic(Topics.SIGNALS, READ, WRITE);
    }

    /** It reads no event from Kafka, and writes nothing there. */
    public static KafkaAccess webhooks(String user) {
        return new KafkaAccess(user).topic(Topics.WEBHOOKS, READ).rule(ALLOW, webhookGroup(), READ);
    }

    /** May read the events topic, in any consumer group but Tideline's own. */
    public static KafkaAccess reader(String user) {
        return new KafkaAccess(user)
                .topic(Topics.EVENTS, READ)
                .rule(
                        ALLOW,
                        new ResourcePattern(ResourceType.GROUP, ResourcePattern.WILDCARD_RESOURCE, PatternType.LITERAL),
                        READ)
                .rule(DENY, projectors(ResourceType.GROUP), ALL)
                .rule(DENY, webhookGroup(), ALL);
    }

    public void grant(Admin admin) {
        KafkaClients.result(admin.createAcls(rules).all());
    }

    private static ResourcePattern projectors(ResourceType type) {
        return new ResourcePattern(type, Topics.PROJECTOR_APPLICATION, PatternType.PREFIXED);
    }

    private static ResourcePattern webhookGroup() {
        return new ResourcePattern(ResourceType.GROUP, Topics.WEBHOOK_GROUP, PatternType.LITERAL);
    }

    private KafkaAccess topic(String name, AclOperation... operations) {
        return rule(ALLOW, new ResourcePattern(ResourceType.TOPIC, name, PatternType.LITERAL), operations);
    }

    private KafkaAccess rule(AclPermissionType permission, ResourcePattern resource, AclOperation... operations) {
        Arrays.stream(operations)
                .map(operation -> new AccessControlEntry(principal, "*", operation, permission))
                .forEach(entry -> rules.add(new AclBinding(resource, entry)));
        return this;
    }
}
