package dev.tideline.gateway.view;

import dev.tideline.gateway.rows.Route;
import dev.tideline.internal.Caller;
import dev.tideline.internal.View;
import dev.tideline.runtime.event.Reader;
import dev.tideline.runtime.event.TokenRules;
import dev.tideline.runtime.failure.Code;
import dev.tideline.runtime.failure.Refusal;
import dev.tideline.v1.Grant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A reader's access as of some seq. The tailer keeps an open reader's current, wherever its cursor is: otherwise a
 * replayed grant would reopen a revoked scope. One thread changes it while another reads.
 */
public final class ReaderView implements Reader {
    private final Caller caller;
    private final long rejoinedSeq;
    private final Set<String> workspaceIds = ConcurrentHashMap.newKeySet();
    private final Set<String> brandIds = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> accessStarts = new ConcurrentHashMap<>();
    private final int memberNumber;

    /** Told of what an event does to the view. */
    public interface Changes {
        void gained(String term);

        void lost(String term);

        void ended(Refusal reason);
    }

    public ReaderView(Caller caller, View view) {
        this.caller = caller;
        memberNumber = view.getMemberNumber();
        rejoinedSeq = view.getRejoinedSeq();
        workspaceIds.addAll(view.getWorkspaceIdsList());
        brandIds.addAll(view.getBrandIdsList());
        view.getChannelsList().forEach(access -> accessStarts.put(access.getChannelId(), access.getStartSeq()));
    }

    public Caller caller() {
        return caller;
    }

    public long rejoinedSeq() {
        return rejoinedSeq;
    }

    /** Applies an event that is newer than the view, and tells whether it concerned this reader. */
    public boolean apply(Route route, long seq, Changes changes) {
        String channelId = route.getAudience().getChannelId();
        boolean concerned = isConcernedBy(route);
        if (concerned) {
            switch (route.getEffectCase()) {
                case GRANTED -> {
                    change(route.getGranted(), Set::add);
                    changes.gained(termOf(route.getGranted()));
                }
                case REVOKED -> {
                    change(route.getRevoked(), Set::remove);
                    changes.lost(termOf(route.getRevoked()));
                }
                case CHANNEL_GAINED -> {
                    accessStarts.put(channelId, seq);
                    changes.gained(Terms.channel(channelId));
                }
                case CHANNEL_LOST -> {
                    accessStarts.remove(channelId);
                    changes.lost(Terms.channel(channelId));
                }
                case REVOCATION -> changes.ended(TokenRules.revoked());
                // Staff stay, but the channels that they see as a member have changed with no event to say so.
                case MEMBER_JOINED, MEMBER_LEFT ->
                    changes.ended(
                            isStaff()
                                    ? Code.UNAVAILABLE.because("the caller's membership changed: reconnect")
                                    : TokenRules.notAMember(caller));
                case EFFECT_NOT_SET -> {}
            }
        }
        return concerned;
    }

    /** The terms of the community events that the reader may see. */
    List<String> communityTerms() {
        List<String> terms = new ArrayList<>(List.of(Terms.EVERYONE));
        if (memberNumber != 0) {
            terms.add(Terms.CROWD);
            terms.add(Terms.number(memberNumber));
            accessStarts.keySet().forEach(id -> terms.add(Terms.channel(id)));
        }
        return terms;
    }

    /** The terms of the business events that the reader may see. */
    List<String> businessTerms() {
        return isStaff()
                ? List.of(Terms.STAFF)
                : Stream.of(
                                Stream.of(Terms.self(subject())),
                                workspaceIds.stream().map(Terms::workspace),
                                brandIds.stream().map(Terms::brand))
                        .flatMap(Function.identity())
                        .toList();
    }

    int termCount() {
        return workspaceIds.size() + brandIds.size() + accessStarts.size();
    }

    private boolean isConcernedBy(Route route) {
        return switch (route.getEffectCase()) {
            case GRANTED, REVOKED -> subject().equals(route.getAudience().getMemberId());
            case CHANNEL_GAINED, CHANNEL_LOST -> isAmong(route.getAudience());
            case REVOCATION -> TokenRules.isRevoked(caller, route.getRevocation());
            case MEMBER_JOINED -> subject().equals(route.getMemberJoined());
            case MEMBER_LEFT -> subject().equals(route.getMemberLeft());
            case EFFECT_NOT_SET -> false;
        };
    }

    private void change(Grant grant, BiConsumer<Set<String>, String> change) {
        if (grant.getBrandId().isEmpty()) {
            change.accept(workspaceIds, grant.getWorkspaceId());
        } else {
            change.accept(brandIds, grant.getBrandId());
        }
    }

    private static String termOf(Grant grant) {
        return grant.getBrandId().isEmpty() ? Terms.workspace(grant.getWorkspaceId()) : Terms.brand(grant.getBrandId());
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
        return workspaceIds.contains(workspaceId);
    }

    @Override
    public boolean hasBrandGrant(String brandId) {
        return brandIds.contains(brandId);
    }

    @Override
    public long accessStart(String channelId) {
        Long start = accessStarts.get(channelId);
        return start == null ? NO_ACCESS : start;
    }
}
