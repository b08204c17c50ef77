package dev.tideline.transport.rpc;

import dev.tideline.internal.Caller;
import dev.tideline.transport.http.Admission;

/** An authenticated call, whichever protocol brought it. The idempotency key is empty when none was sent. */
public record Call(Caller caller, String requestId, String idempotencyKey, Admission admission) {}
