package dev.tideline.storage;

import dev.tideline.domain.failure.SetupProblem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;

/** Loads RocksDB's native library. */
public final class RocksLibrary {
    private RocksLibrary() {}

    /** Unpacks it under a fixed name in the given directory: in the temporary one, each kill -9 would leave a copy. */
    public static void load(Path directory) {
        try {
            NativeLibraryLoader.getInstance()
                    .loadLibrary(Files.createDirectories(directory).toString());
        } catch (IOException e) {
            throw new SetupProblem("Cannot write to " + directory + ": " + e);
        }
        RocksDB.loadLibrary();
    }
}
