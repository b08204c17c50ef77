package dev.tideline.gateway.reads;

import com.google.protobuf.Descriptors.MethodDescriptor;
import dev.tideline.gateway.stream.EnvelopedFormats;
import dev.tideline.gateway.stream.Subscriptions;
import dev.tideline.transport.http.Endpoint;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.rpc.Procedures;
import dev.tideline.v1.SubscribeRequest;
import java.util.List;

/** An endpoint for each method of ServerService, found from its descriptor. */
public record ServerRoutes(Procedures procedures, Reads reads, Subscriptions subscriptions) implements Routes {
    @Override
    public List<Endpoint> endpoints() {
        return Reads.service().getMethods().stream().map(this::endpoint).toList();
    }

    private Endpoint endpoint(MethodDescriptor method) {
        if (method.isServerStreaming()) {
            return procedures.streaming(
                    method,
                    SubscribeRequest.getDefaultInstance(),
                    (call, request, encoding) -> subscriptions.subscribe(
                            call.caller(), (SubscribeRequest) request, EnvelopedFormats.of(encoding)));
        }
        Reads.Read read = reads.of(method);
        return procedures.unary(method, read.prototype(), (call, request) -> {
            if (HistoryPolls.waits(request)) {
                call.admission().checkRoomToLast();
            }
            return read.handler().apply(call.caller(), request);
        });
    }
}
