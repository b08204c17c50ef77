/** What a direct Kafka consumer needs beside the generated types. May touch only protobuf and kafka-clients. */
@NullMarked
package dev.tideline.schemas;

import org.jspecify.annotations.NullMarked;
