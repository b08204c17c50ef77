package dev.tideline.domain.event;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.nio.ByteBuffer;
import java.util.Collection;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/** Sets of member numbers, as events and stores hold them. */
public final class MemberSets {
    private static final ImmutableRoaringBitmap NOBODY = new MutableRoaringBitmap();

    private MemberSets() {}

    /** A view on the bytes, not a copy. */
    public static ImmutableRoaringBitmap read(ByteString bytes) {
        return bytes.isEmpty() ? NOBODY : new ImmutableRoaringBitmap(bytes.asReadOnlyByteBuffer());
    }

    public static ByteString write(ImmutableRoaringBitmap members) {
        if (members.isEmpty()) {
            return ByteString.EMPTY;
        }
        MutableRoaringBitmap compact = members.toMutableRoaringBitmap();
        compact.runOptimize();
        ByteBuffer bytes = ByteBuffer.allocate(compact.serializedSizeInBytes());
        compact.serialize(bytes);
        return UnsafeByteOperations.unsafeWrap(bytes.array());
    }

    public static MutableRoaringBitmap of(Collection<Integer> numbers) {
        MutableRoaringBitmap members = new MutableRoaringBitmap();
        numbers.forEach(members::add);
        return members;
    }

    public static ByteString with(ByteString bytes, Collection<Integer> numbers) {
        return numbers.isEmpty() ? bytes : write(ImmutableRoaringBitmap.or(read(bytes), of(numbers)));
    }

    public static ByteString without(ByteString bytes, Collection<Integer> numbers) {
        return numbers.isEmpty() ? bytes : write(ImmutableRoaringBitmap.andNot(read(bytes), of(numbers)));
    }
}
