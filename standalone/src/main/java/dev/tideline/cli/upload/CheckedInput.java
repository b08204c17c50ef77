package dev.tideline.cli.upload;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.ExtensionRegistryLite;
import dev.tideline.client.TidelineClient;
import dev.tideline.v1.NewEvent;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A whole input that has passed its checks. It waits in a temporary file, since a pipe cannot be read twice. */
public final class CheckedInput extends Input implements Closeable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final FileChannel spool;
    private final CodedInputStream spooled;
    private final NamedScopes scopes = new NamedScopes();
    private NewEvent first = NewEvent.getDefaultInstance();
    private long size;

    private CheckedInput() throws IOException {
        spool = FileChannel.open(Files.createTempFile("tideline-publish", null), READ, WRITE, DELETE_ON_CLOSE);
        spooled = CodedInputStream.newInstance(Channels.newInputStream(spool), BUFFER_BYTES);
    }

    /**
     * Reads to the end, or throws {@link BadLine}.
     *
     * @param progress told how many events are checked so far
     */
    public static CheckedInput read(InputStream json, Start start, LongConsumer progress) throws IOException {
        CheckedInput input = new CheckedInput();
        try {
            input.fill(input.readerOf(json), start, progress);
            return input;
        } catch (IOException | RuntimeException e) {
            input.close();
            throw e;
        }
    }

    private void fill(EventReader reader, Start start, LongConsumer progress) throws IOException {
        CodedOutputStream out = CodedOutputStream.newInstance(Channels.newOutputStream(spool), BUFFER_BYTES);
        for (NumberedEvent next = reader.next(); next != null; next = reader.next()) {
            if (next.position().event() == 1) {
                first = next.event();
            }
            if (start.isAfter(next.position())) {
                continue;
            }
            scopes.note(next);
            out.writeInt64NoTag(next.position().line());
            out.writeInt64NoTag(next.position().event());
            out.writeBoolNoTag(next.position().lineIsShared());
            out.writeMessageNoTag(next.event());
            progress.accept(++size);
        }
        out.flush();
        spool.position(0);
    }

    /** How many events are to be sent. */
    public long size() {
        return size;
    }

    /** What a later run knows this input by, when it has no name: its first event, sent or left out. */
    public byte[] identity() {
        return first.toByteArray();
    }

    /** Throws {@link BadLine} for the first brand, workspace or member that the server does not have. */
    public void confirmScopes(TidelineClient client) {
        scopes.confirm(client);
    }

    @Override
    boolean isReady() {
        return true;
    }

    @Override
    @Nullable
    NumberedEvent next() throws IOException {
        // Protobuf would otherwise stop at 2 GiB.
        spooled.resetSizeCounter();
        return spooled.isAtEnd()
                ? null
                : new NumberedEvent(
                        new Position(spooled.readInt64(), spooled.readInt64(), spooled.readBool()),
                        spooled.readMessage(NewEvent.parser(), ExtensionRegistryLite.getEmptyRegistry()));
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }
}
