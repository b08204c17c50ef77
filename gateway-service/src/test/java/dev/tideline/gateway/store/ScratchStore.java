package dev.tideline.gateway.store;

import dev.tideline.storage.Key;
import dev.tideline.v1.Envelope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.springframework.util.FileSystemUtils;

/** Gives each property or example of a test a real store of its own. */
public abstract class ScratchStore {
    protected EventStore store;
    private Path directory;
    private int spaces;

    @BeforeProperty
    public void openStore() throws IOException {
        directory = Files.createTempDirectory("tideline-store");
        store = new EventStore(directory, 16 * 1024 * 1024);
    }

    @AfterProperty
    public void deleteStore() throws IOException {
        store.close();
        FileSystemUtils.deleteRecursively(directory);
    }

    protected Key newSpace() {
        return Key.ROOT.tag('s').plus(spaces++);
    }

    /** New blocks, filled in batches of random size. */
    protected BlockStore blocksOf(List<Envelope> events, Random random) {
        BlockStore blocks = new BlockStore(store, newSpace());
        EntryMaker maker = new EntryMaker();
        List<Entry> entries = new ArrayList<>();
        for (int index = 0; index < events.size(); index++) {
            entries.add(maker.make(EncodedEnvelope.of(events.get(index).toByteArray())));
            if (index == events.size() - 1 || random.nextInt(50) == 0) {
                store.write(batch -> blocks.append(batch, entries));
                entries.clear();
            }
        }
        return blocks;
    }
}
