package dev.tideline.domain.event;

import dev.tideline.v1.Audience;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What erasure takes out of an event, and out of which ones. The topic, the tail and the gateway all use it. */
public final class Erasures {
    /** An order for more events than this names their subject in place of their seqs, and so has a bounded size. */
    public static final int MAX_LISTED_SEQS = 1000;

    private Erasures() {}

    /** No more of an ordering event than carrying it out needs. */
    public static Envelope orderOf(Envelope event) {
        return Envelope.newBuilder()
                .setTenant(event.getTenant())
                .setEpoch(event.getEpoch())
                .setSeq(event.getSeq())
                .setErasure(event.getErasure())
                .build();
    }

    /** Whether the order takes text or names from events that it does not list. */
    public static boolean needsSearch(Erasure order) {
        return switch (order.getSubjectCase()) {
            case CHANNEL_ID, BRAND_ID, WORKSPACE_ID, MESSAGE_ID -> true;
            case MEMBER_ID -> order.getSeqsCount() == 0;
            case RECORD, OBJECT_ID, WHOLE_TENANT, SUBJECT_NOT_SET -> false;
        };
    }

    /** The event without text, names, payload or metadata. Its ids, seqs and audience stay. */
    public static Envelope strip(Envelope event) {
        Envelope.Builder stripped = event.toBuilder().clearPayload().clearMetadata();
        switch (event.getDetailCase()) {
            case MESSAGE -> stripped.getMessageBuilder().getMessageBuilder().clearText();
            case MEMBER -> stripped.getMemberBuilder().getMemberBuilder().clearDisplayName();
            case BRAND -> stripped.getBrandBuilder().clearName();
            case WORKSPACE -> stripped.getWorkspaceBuilder().clearName();
            default -> {}
        }
        return stripped.build();
    }

    /** The name of what an order erases beside its listed seqs, in the terms of {@link #subjectsOf}. */
    static Optional<String> subject(Erasure order) {
        return Optional.ofNullable(
                switch (order.getSubjectCase()) {
                    case CHANNEL_ID -> "channel " + order.getChannelId();
                    case BRAND_ID -> "brand " + order.getBrandId();
                    case WORKSPACE_ID -> "workspace " + order.getWorkspaceId();
                    case MEMBER_ID -> "member " + order.getMemberId();
                    case MESSAGE_ID -> "message " + order.getMessageId();
                    case RECORD -> subject(order.getRecord());
                    case OBJECT_ID -> "object " + order.getObjectId();
                    case WHOLE_TENANT, SUBJECT_NOT_SET -> null;
                });
    }

    /** The names under which an order can reach an event. */
    static List<String> subjectsOf(Envelope event) {
        Audience audience = event.getAudience();
        List<String> subjects = new ArrayList<>(
                switch (audience.getKind()) {
                    case KIND_CHANNEL -> List.of("channel " + audience.getChannelId());
                    case KIND_BRAND ->
                        List.of("brand " + audience.getBrandId(), "workspace " + audience.getWorkspaceId());
                    case KIND_WORKSPACE -> List.of("workspace " + audience.getWorkspaceId());
                    case KIND_SELF -> List.of("member " + audience.getMemberId());
                    default -> List.of();
                });
        switch (event.getDetailCase()) {
            case DETAIL_NOT_SET -> event.getObjectIdsList().forEach(id -> subjects.add("object " + id));
            case RECORD -> subjects.add(subject(event.getRecord()));
            case MESSAGE ->
                subjects.add("message " + event.getMessage().getMessage().getId());
            case MEMBER ->
                subjects.add("member " + event.getMember().getMember().getId());
            default -> {}
        }
        return subjects;
    }

    private static String subject(dev.tideline.v1.Record record) {
        return "record " + record.getEntity() + " " + record.getId();
    }
}
