package dev.tideline.projector.engine;

import dev.tideline.internal.Operation.RequestCase;
import java.util.EnumSet;
import java.util.Set;

/** What the engine needs to know of an operation beside its decision. */
final class OperationKinds {

    private static final Set<RequestCase> TRAFFIC = EnumSet.of(
            RequestCase.PUBLISH,
            RequestCase.APPEND,
            RequestCase.ERASE_OBJECT,
            RequestCase.PUT_RECORD,
            RequestCase.DELETE_RECORD,
            RequestCase.SEND_MESSAGE,
            RequestCase.EDIT_MESSAGE,
            RequestCase.DELETE_MESSAGE,
            RequestCase.ADD_REACTION,
            RequestCase.REMOVE_REACTION,
            RequestCase.MARK_READ);

    private static final Set<RequestCase> WITHDRAWING = EnumSet.of(
            RequestCase.DELETE_TENANT,
            RequestCase.DELETE_EMOJI,
            RequestCase.DELETE_WORKSPACE,
            RequestCase.DELETE_BRAND,
            RequestCase.REVOKE,
            RequestCase.DELETE_RECORD,
            RequestCase.SET_MEMBER_ROLES,
            RequestCase.REMOVE_MEMBER,
            RequestCase.ERASE_MEMBER,
            RequestCase.ERASE_OBJECT,
            RequestCase.REVOKE_TOKENS,
            RequestCase.DELETE_ROLE,
            RequestCase.SET_CHANNEL_ACCESS,
            RequestCase.REMOVE_CHANNEL_MEMBERS,
            RequestCase.DELETE_CHANNEL,
            RequestCase.LEAVE_CHANNEL,
            RequestCase.SET_CHANNEL_MODE,
            RequestCase.DELETE_MESSAGE,
            RequestCase.REMOVE_REACTION,
            RequestCase.DELETE_WEBHOOK);

    private OperationKinds() {}

    /** Whether it never changes what a reader may see. */
    static boolean isTraffic(RequestCase request) {
        return TRAFFIC.contains(request);
    }

    /** Whether it deletes or can withdraw access, and so is never refused for its size. */
    static boolean withdraws(RequestCase request) {
        return WITHDRAWING.contains(request);
    }
}
