package dev.tideline.gateway.view;

import dev.tideline.domain.event.Reader;
import dev.tideline.domain.event.TokenRules;
import dev.tideline.domain.failure.Code;
import dev.tideline.domain.failure.Refusal;
import dev.tideline.gateway.rows.Route;
import dev.tideline.internal.Caller;
import dev.tideline.internal.View;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A reader's access as of some seq. Once the reader stays open, it reads from its tenant's {@link SharedAccess}. */
public final class ReaderView implements Reader {
    private final Caller caller;
    private final int memberNumber;
    private final long joinedSeq;
    private final long rejoinedSeq;
    private volatile Access access;

    public ReaderView(Caller caller, View view) {
        this.caller = caller;
        memberNumber = view.getMemberNumber();
        joinedSeq = view.getJoinedSeq();
        rejoinedSeq = view.getRejoinedSeq();
        access = new AnsweredAccess(view);
    }

    public Caller caller() {
        return caller;
    }

    public long rejoinedSeq() {
        return rejoinedSeq;
    }

    /** The subject whose open readers an event may end; empty if it ends none. */
    public static String subjectEndedBy(Route route) {
        return switch (route.getEffectCase()) {
            case REVOCATION -> route.getRevocation().getMemberId();
            case MEMBER_JOINED -> route.getMemberJoined();
            case MEMBER_LEFT -> route.getMemberLeft();
            case GRANTED, REVOKED, CHANNEL_GAINED, CHANNEL_LOST, EFFECT_NOT_SET -> "";
        };
    }

    /** Why an event that is newer than the view ends this reader, if it does. */
    public @Nullable Refusal endingBy(Route route) {
        if (!subject().equals(subjectEndedBy(route))) {
            return null;
        }
        if (route.hasRevocation()) {
            return TokenRules.isRevoked(caller, route.getRevocation()) ? TokenRules.revoked() : null;
        }
        // Staff stay, but the channels that they see as a member have changed with no event to say so.
        return isStaff()
                ? Code.UNAVAILABLE.because("the caller's membership changed: reconnect")
                : TokenRules.notAMember(caller);
    }

    long joinedSeq() {
        return joinedSeq;
    }

    Access access() {
        return access;
    }

    void readFrom(Access shared) {
        access = shared;
    }

    /** The terms of the community events that the reader may see. */
    List<String> communityTerms() {
        List<String> terms = new ArrayList<>(List.of(Terms.EVERYONE));
        if (memberNumber != 0) {
            terms.add(Terms.CROWD);
            terms.add(Terms.number(memberNumber));
            access.ids(Access.Kind.CHANNEL).forEach(id -> terms.add(Terms.channel(id)));
        }
        return terms;
    }

    /** The terms of the business events that the reader may see. */
    List<String> businessTerms() {
        return isStaff()
                ? List.of(Terms.STAFF)
                : Stream.of(
                                Stream.of(Terms.self(subject())),
                                access.ids(Access.Kind.WORKSPACE).stream().map(Terms::workspace),
                                access.ids(Access.Kind.BRAND).stream().map(Terms::brand))
                        .flatMap(Function.identity())
                        .toList();
    }

    @Override
    public boolean isStaff() {
        return caller.getStaff();
    }

    @Override
    public String subject() {
        return caller.getSubject();
    }

    @Override
    public int memberNumber() {
        return memberNumber;
    }

    @Override
    public boolean hasWorkspaceGrant(String workspaceId) {
        return access.start(Access.Kind.WORKSPACE, workspaceId) != NO_ACCESS;
    }

    @Override
    public boolean hasBrandGrant(String brandId) {
        return access.start(Access.Kind.BRAND, brandId) != NO_ACCESS;
    }

    @Override
    public long accessStart(String channelId) {
        return access.start(Access.Kind.CHANNEL, channelId);
    }
}
