package dev.tideline.runtime.event;

import dev.tideline.v1.Audience;
import dev.tideline.v1.Envelope;
import dev.tideline.v1.Erasure;
import dev.tideline.v1.Member;
import dev.tideline.v1.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What erasure takes out of an event, and out of which ones. The topic, the tail and the gateway all use it. */
public final class Erasures {
    private Erasures() {}

    /** The event without text, names or payload. Its ids, seqs and audience stay. */
    public static Envelope strip(Envelope event) {
        Envelope.Builder stripped = event.toBuilder().clearPayload();
        switch (event.getDetailCase()) {
            case MESSAGE -> strip(stripped.getMessageBuilder().getMessageBuilder());
            case MEMBER -> strip(stripped.getMemberBuilder().getMemberBuilder());
            case BRAND -> stripped.getBrandBuilder().clearName();
            case WORKSPACE -> stripped.getWorkspaceBuilder().clearName();
            default -> {}
        }
        return stripped.build();
    }

    public static void strip(Message.Builder message) {
        message.clearText();
    }

    public static void strip(Member.Builder member) {
        member.clearDisplayName();
    }

    /** The name of what an order erases beside its listed seqs, in the terms of {@link #subjectsOf}. */
    public static Optional<String> subject(Erasure order) {
        return Optional.ofNullable(
                switch (order.getSubjectCase()) {
                    case CHANNEL_ID -> "channel " + order.getChannelId();
                    case BRAND_ID -> "brand " + order.getBrandId();
                    case WORKSPACE_ID -> "workspace " + order.getWorkspaceId();
                    case MEMBER_ID -> "member " + order.getMemberId();
                    case RECORD -> subject(order.getRecord());
                    case WHOLE_TENANT, SUBJECT_NOT_SET -> null;
                });
    }

    /** The names under which an order can reach an event. */
    public static List<String> subjectsOf(Envelope event) {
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
        if (event.hasRecord()) {
            subjects.add(subject(event.getRecord()));
        }
        return subjects;
    }

    private static String subject(dev.tideline.v1.Record record) {
        return "record " + record.getEntity() + " " + record.getId();
    }
}
