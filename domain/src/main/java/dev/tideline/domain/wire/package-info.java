/** Protobuf that Tideline itself wrote, read and written a field at a time where building messages would cost too much. It knows no schema. */
@NullMarked
package dev.tideline.domain.wire;

import org.jspecify.annotations.NullMarked;
