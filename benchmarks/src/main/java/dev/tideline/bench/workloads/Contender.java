package dev.tideline.bench.workloads;

import dev.tideline.bench.systems.Broker;
import dev.tideline.bench.systems.Encoding;

/** A system as it is named in the tables. Tideline enters twice, once for each encoding. */
public record Contender(String name, Broker broker, Encoding encoding) {
    public static final String TIDELINE = "tideline";
    public static final String TIDELINE_JSON = "tideline-json";
    public static final String NATS = "nats";
    public static final String REDIS = "redis";
    public static final String MESSAGE_DB = "message-db";
    public static final String TABLE = "table";
}
