/** Connect, gRPC and gRPC-Web over the HTTP front, driven by service descriptors. Knows no call by name. */
@NullMarked
package dev.tideline.transport.rpc;

import org.jspecify.annotations.NullMarked;
