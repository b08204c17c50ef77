package dev.tideline.client;

import static java.util.stream.Collectors.toUnmodifiableMap;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Message;
import dev.tideline.v1.GetStateRequest;
import dev.tideline.v1.OperationResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The methods of both services. Each has a request type of its own, so a request says where it goes. */
public final class Methods {
    public static final List<MethodDescriptor> ALL = Stream.of(
                    OperationResponse.getDescriptor(), GetStateRequest.getDescriptor())
            .flatMap(type -> type.getFile().getServices().stream())
            .flatMap(service -> service.getMethods().stream())
            .toList();

    private static final Map<Descriptor, MethodDescriptor> BY_REQUEST =
            ALL.stream().collect(toUnmodifiableMap(MethodDescriptor::getInputType, method -> method));

    private Methods() {}

    static MethodDescriptor of(Message request) {
        MethodDescriptor method = BY_REQUEST.get(request.getDescriptorForType());
        if (method == null) {
            throw new IllegalArgumentException(
                    request.getDescriptorForType().getFullName() + " is not the request of any method");
        }
        return method;
    }

    public static boolean isOperation(MethodDescriptor method) {
        return method.getOutputType().equals(OperationResponse.getDescriptor());
    }

    static String path(MethodDescriptor method) {
        return "/" + method.getService().getFullName() + "/" + method.getName();
    }
}
