package dev.tideline.transport.rpc;

import dev.tideline.internal.Caller;

/** An authenticated call, whichever protocol brought it. The idempotency key is empty when none was sent. */
public record Call(Caller caller, String requestId, String idempotencyKey) {}
