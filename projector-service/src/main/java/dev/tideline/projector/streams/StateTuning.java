package dev.tideline.projector.streams;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;

/** One block cache for all of a process's stores, so that memory does not grow with their number or size. */
public final class StateTuning implements RocksDBConfigSetter {
    private static final Cache BLOCKS = new LRUCache(96L * 1024 * 1024, 4, false, 0.5);

    @Override
    public void setConfig(String storeName, Options options, Map<String, Object> configs) {
        BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
        options.setTableFormatConfig(table.setBlockCache(BLOCKS)
                .setBlockSize(16 * 1024)
                // In parts, so that a miss in a large file loads a few KiB of its index and not all of it.
                .setIndexType(IndexType.kTwoLevelIndexSearch)
                .setPartitionFilters(true)
                .setEnableIndexCompression(false)
                .setCacheIndexAndFilterBlocks(true)
                .setCacheIndexAndFilterBlocksWithHighPriority(true)
                .setPinL0FilterAndIndexBlocksInCache(true));
        // Spares a look-up of a new key the search of the memtables.
        options.setMemtableWholeKeyFiltering(true).setMemtablePrefixBloomSizeRatio(0.02);
        // By default RocksDB keeps every file open.
        options.setMaxOpenFiles(256);
        // Else Kafka's next fsync may have to wait for a whole file of this.
        options.setBytesPerSync(1024 * 1024);
        options.setCompactionStyle(CompactionStyle.LEVEL);
        options.setCompressionType(CompressionType.LZ4_COMPRESSION);
    }

    @Override
    public void close(String storeName, Options options) {}
}
