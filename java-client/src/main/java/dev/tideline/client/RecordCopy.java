package dev.tideline.client;

import dev.tideline.v1.Record;
import java.util.Iterator;

/** Where a {@link RecordMirror} keeps its records. After a crash, a change may come again. */
public interface RecordCopy {
    /** Holds just these from now on. They are fetched page by page as they are read, once, and that can fail. */
    void replaceAll(Iterator<Record> records);

    void put(Record record);

    /** It may name a record that is not held. */
    void remove(String entity, String id);
}
