package dev.heapglass.jdk;

import static dev.heapglass.jdk.Raw.REFERENCE_BYTES;
import static dev.heapglass.jdk.Raw.UNSAFE;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the references in an unmounted virtual thread's stack chunks, and allocates nothing. For one thread.
 *
 * <p>When Serial, Parallel or G1 first meets a chunk, it sets a bit behind the stack for each slot that holds a reference,
 * and a flag that says so ({@code stackChunkOopDesc::transform}). It does that in a pause. From then on no frame is added
 * to the chunk, and every collection updates the marked slots from just below {@code sp} to the end. We read those slots
 * and no others, so each is as valid as a field. Only mounting changes {@code sp} or the bits, and the caller prevents that.
 *
 * <p>The flags are a field that HotSpot injects, whose offset nothing publishes. A chunk's primitive fields are laid out
 * widest first and its references last, so the flags lie between the last int and {@code parent}. That is checked against
 * the declared fields, and in each chunk against the injected fields on both sides. The other bytes there are padding,
 * booleans and a count of at most 8, none of which can pass for the flags.
 */
final class ChunkBitmaps {
    /** {@code FLAG_GC_MODE} and {@code FLAG_HAS_BITMAP}. */
    private static final int TRANSFORMED = 1 << 3 | 1 << 4;

    /** {@code frame::metadata_words_at_bottom}: the top frame's saved frame pointer may hold a reference. */
    private static final int WORDS_BELOW_SP = 2;

    /** Those that have the value above, and are little-endian. */
    private static final List<String> ARCHITECTURES = List.of("amd64", "x86_64", "aarch64");

    private static final int SLOTS_PER_WORD = Long.BYTES / REFERENCE_BYTES;

    private final long thawingSizeOffset =
            Integer.BYTES + Math.max(JdkField.CHUNK_SP.offset(), JdkField.CHUNK_LAST_INT.offset());
    private final long flagsOffset = thawingSizeOffset + Integer.BYTES;
    private final long ownerOffset = JdkField.CHUNK_PARENT.offset() + REFERENCE_BYTES;
    private final long stackOffset = VmFlags.aligned(ownerOffset + REFERENCE_BYTES);

    /** Whether a bitmap has been seen to mark a reference that we knew to be there. */
    private boolean proved;

    private ChunkBitmaps() {}

    /** Null if this JVM's chunks get no bitmaps, or are not laid out as expected. Needs {@link Feature#VIRTUAL_LOCALS}. */
    static @Nullable ChunkBitmaps ifReadable() {
        if (!Feature.STACK_CHUNKS.isOn()
                || !ARCHITECTURES.contains(System.getProperty("os.arch", ""))
                || !(VmFlags.isOn("UseG1GC") || VmFlags.isOn("UseParallelGC") || VmFlags.isOn("UseSerialGC"))) {
            return null;
        }
        ChunkBitmaps bitmaps = new ChunkBitmaps();
        return bitmaps.fieldsAddUp() ? bitmaps : null;
    }

    /** Before the flags there is room for just the pc and four ints, and after them for nothing but bytes. */
    private boolean fieldsAddUp() {
        return flagsOffset == Raw.HEADER_BYTES + Long.BYTES + 4 * Integer.BYTES
                && JdkField.CHUNK_PARENT.offset() == ((flagsOffset + REFERENCE_BYTES) & -REFERENCE_BYTES);
    }

    /** Adds what the frames of a held thread refer to. Returns false, and adds nothing, unless all have a bitmap. */
    boolean read(Thread thread, Locals locals) {
        Object continuation = JdkField.CONTINUATION.reference(thread);
        if (continuation == null || JdkField.CONTINUATION_CHILD.reference(continuation) != null) {
            return false;
        }
        Object top = withFrames(JdkField.CONTINUATION_TAIL.reference(continuation));
        for (Object chunk = top; chunk != null; chunk = below(chunk)) {
            if (!hasBitmap(chunk, thread)) {
                return false;
            }
            proved = proved || marksContinuation(chunk, thread);
        }
        if (top == null || !proved) {
            return false;
        }
        for (Object chunk = top; chunk != null; chunk = below(chunk)) {
            for (long slot = firstMarked(chunk); slot >= 0; slot = nextMarked(chunk, slot + 1)) {
                Object held = UNSAFE.getReference(chunk, offsetOf(slot));
                if (held instanceof Class<?> type && !type.isHidden()) {
                    // Each interpreted frame holds its method's class.
                    locals.addClass(type);
                } else if (held != null) {
                    locals.add(held);
                }
            }
        }
        return true;
    }

    private boolean hasBitmap(Object chunk, Thread thread) {
        int thawingWords = UNSAFE.getInt(chunk, thawingSizeOffset);
        // Thawing may add a word to each frame, for alignment.
        return thawingWords > 0
                && thawingWords <= 2L * JdkField.CHUNK_WORDS.intIn(chunk)
                && holdsContinuation(chunk, ownerOffset, thread)
                && (UNSAFE.getByteVolatile(chunk, flagsOffset) & TRANSFORMED) == TRANSFORMED;
    }

    /** The bottom frame, {@code Continuation.enter}, always has it. */
    private boolean marksContinuation(Object chunk, Thread thread) {
        for (long slot = firstMarked(chunk); slot >= 0; slot = nextMarked(chunk, slot + 1)) {
            if (holdsContinuation(chunk, offsetOf(slot), thread)) {
                return true;
            }
        }
        return false;
    }

    /** Compares bits, and so follows no pointer. A collection between the two reads can only make it say no. */
    private static boolean holdsContinuation(Object chunk, long offset, Thread thread) {
        return bitsAt(chunk, offset) == bitsAt(thread, JdkField.CONTINUATION.offset());
    }

    private static long bitsAt(Object holder, long offset) {
        return REFERENCE_BYTES == Long.BYTES ? UNSAFE.getLong(holder, offset) : UNSAFE.getInt(holder, offset);
    }

    private long offsetOf(long slot) {
        return stackOffset + slot * REFERENCE_BYTES;
    }

    private long firstMarked(Object chunk) {
        return nextMarked(chunk, (long) Math.max(0, JdkField.CHUNK_SP.intIn(chunk) - WORDS_BELOW_SP) * SLOTS_PER_WORD);
    }

    /** The first marked slot at or after {@code from}, or -1. */
    private long nextMarked(Object chunk, long from) {
        long end = (long) JdkField.CHUNK_WORDS.intIn(chunk) * SLOTS_PER_WORD;
        for (long slot = from; slot < end; slot = (slot | (Long.SIZE - 1)) + 1) {
            long bits = UNSAFE.getLong(chunk, offsetOf(end) + slot / Long.SIZE * Long.BYTES) >>> (slot % Long.SIZE);
            if (bits != 0) {
                long marked = slot + Long.numberOfTrailingZeros(bits);
                return marked < end ? marked : -1;
            }
        }
        return -1;
    }

    private static @Nullable Object below(Object chunk) {
        return withFrames(JdkField.CHUNK_PARENT.reference(chunk));
    }

    /** Only the newest chunk can be empty. */
    private static @Nullable Object withFrames(@Nullable Object chunk) {
        return chunk != null && JdkField.CHUNK_SP.intIn(chunk) >= JdkField.CHUNK_BOTTOM.intIn(chunk)
                ? below(chunk)
                : chunk;
    }
}
