package dev.tideline.projector.step;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.List;

/** An event's {@code changed_fields}: the names of the fields that the call sent, but for the id of what it changed. */
public final class SentFields {
    private SentFields() {}

    public static List<String> of(Message request) {
        return request.getAllFields().keySet().stream()
                .map(FieldDescriptor::getName)
                .filter(name -> !name.equals("id"))
                .toList();
    }
}
