package dev.tideline.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.CompressionType;
import org.rocksdb.LiveFileMetaData;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

class CompactorTest {
    private static final Duration DAY = Duration.ofDays(1);

    @Test
    void anOverwrittenValueLeavesTheFilesAndSettledFilesAreLeftAlone(@TempDir Path directory)
            throws RocksDBException, IOException {
        RocksLibrary.load(directory);
        Key erased = Key.ROOT.plus(5_000);
        NavigableSet<Key> rewritten = new TreeSet<>();
        Instant now = Instant.now();
        try (Options options = new Options()
                        .setCreateIfMissing(true)
                        .setCompressionType(CompressionType.NO_COMPRESSION)
                        .setTargetFileSizeBase(64 * 1024)
                        .setWriteBufferSize(128 * 1024);
                RocksDB db = RocksDB.open(options, directory.resolve("db").toString());
                Compactor compactor = new Compactor(
                        db,
                        db.getDefaultColumnFamily(),
                        (first, last, since) ->
                                rewritten.subSet(first, true, last, true).isEmpty())) {
            for (int row = 0; row < 10_000; row++) {
                db.put(Key.ROOT.plus(row).bytes(), (row == 5_000 ? "doomed" : "kept".repeat(50)).getBytes(UTF_8));
            }
            compactor.compactIfOlderThan(DAY, now);
            List<String> before = files(db);
            assertThat(contents(db)).contains("doomed");

            db.put(erased.bytes(), new byte[0]);
            rewritten.add(erased);
            compactor.compactIfOlderThan(DAY, now.plus(DAY));

            assertThat(contents(db)).doesNotContain("doomed");
            assertThat(before)
                    .hasSizeGreaterThan(10)
                    .filteredOn(file -> !files(db).contains(file))
                    .hasSizeBetween(1, 4);
        }
    }

    private static List<String> files(RocksDB db) {
        return db.getLiveFilesMetaData().stream()
                .map(LiveFileMetaData::fileName)
                .toList();
    }

    private static String contents(RocksDB db) throws IOException {
        StringBuilder contents = new StringBuilder();
        for (String file : files(db)) {
            contents.append(Files.readString(Path.of(db.getName(), file), ISO_8859_1));
        }
        return contents.toString();
    }
}
