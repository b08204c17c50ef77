package dev.tideline.projector.streams;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;

/** One block cache for all of a process's stores, so that memory does not grow with their number or size. */
public final class StateTuning implements RocksDBConfigSetter {
    private static final Cache BLOCKS = new LRUCache(96L * 1024 * 1024);

    @Override
    public void setConfig(String storeName, Options options, Map<String, Object> configs) {
        BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
        options.setTableFormatConfig(table.setBlockCache(BLOCKS)
                .setCacheIndexAndFilterBlocks(true)
                .setPinL0FilterAndIndexBlocksInCache(true));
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
