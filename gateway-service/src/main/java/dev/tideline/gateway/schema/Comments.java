package dev.tideline.gateway.schema;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Message;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The comments of the protos, by the full name of what each stands above. */
final class Comments {
    private final Map<String, String> byName = new HashMap<>();

    Comments(FileDescriptorSet files) {
        for (FileDescriptorProto file : files.getFileList()) {
            file.getSourceCodeInfo().getLocationList().stream()
                    .filter(location -> location.hasLeadingComments() && location.getPathCount() % 2 == 0)
                    .forEach(location -> byName.put(
                            nameAt(file, location.getPathList()),
                            location.getLeadingComments().strip().replaceAll("\\s+", " ")));
        }
    }

    /** Empty when there is none. */
    String on(GenericDescriptor element) {
        return byName.getOrDefault(element.getFullName(), "");
    }

    /** A path is pairs of a field number and an index, down through the file's own descriptor. */
    private static String nameAt(FileDescriptorProto file, List<Integer> path) {
        StringBuilder name = new StringBuilder(file.getPackage());
        Message element = file;
        for (int step = 0; step < path.size(); step += 2) {
            FieldDescriptor children = element.getDescriptorForType().findFieldByNumber(path.get(step));
            if (!children.isRepeated()
                    || !(element.getRepeatedField(children, path.get(step + 1)) instanceof Message child)) {
                return "";
            }
            element = child;
            name.append('.').append(child.getField(child.getDescriptorForType().findFieldByName("name")));
        }
        return name.toString();
    }
}
