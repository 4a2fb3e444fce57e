package dev.heapglass.jdk;

/**
 * The sizes of arrays and stack chunks. {@code Instrumentation.getObjectSize} is no help with a chunk: once compiled, it
 * returns only the fixed part.
 */
public final class VariableSizes {

    /** Where an array keeps its length. */
    public static final int LENGTH_OFFSET = findLengthOffset();

    private VariableSizes() {}

    /** The fixed part, the stack, and one bit for each place in the stack that could hold a reference. */
    public static long stackChunkBytes(int fixedBytes, Object chunk) {
        int stackWords = JdkField.CHUNK_WORDS.isUsable() ? JdkField.CHUNK_WORDS.intIn(chunk) : 0;
        long bits = (long) stackWords * (Long.BYTES / Raw.REFERENCE_BYTES);
        return VmFlags.aligned(fixedBytes + (stackWords + (bits + Long.SIZE - 1) / Long.SIZE) * Long.BYTES);
    }

    /** The length ends the header, or is followed by padding, which is zero. */
    private static int findLengthOffset() {
        int offset = Raw.arrayBaseOffset(byte[].class) - Integer.BYTES;
        return Raw.getInt(new byte[77], offset) == 77 ? offset : offset - Integer.BYTES;
    }
}
