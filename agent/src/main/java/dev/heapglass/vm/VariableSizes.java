package dev.heapglass.vm;

/**
 * The sizes of arrays and stack chunks. {@code Instrumentation.getObjectSize} is no help with a chunk: once compiled, it
 * returns only the fixed part.
 */
public final class VariableSizes {
    public static final String STACK_CHUNK = "jdk.internal.vm.StackChunk";

    private static final long LENGTH_OFFSET = findLengthOffset();

    private VariableSizes() {}

    /** The length of any array, without the call into the VM that reflection makes until it is compiled. */
    public static int length(Object array) {
        return Raw.getInt(array, LENGTH_OFFSET);
    }

    public static long arrayBytes(int baseOffset, int elementBytes, int length) {
        return VmFlags.aligned(baseOffset + (long) elementBytes * length);
    }

    /** The fixed part, the stack, and one bit for each place in the stack that could hold a reference. */
    public static long stackChunkBytes(int fixedBytes, int stackWords) {
        long bits = (long) stackWords * (Long.BYTES / Raw.REFERENCE_BYTES);
        return VmFlags.aligned(fixedBytes + (stackWords + (bits + Long.SIZE - 1) / Long.SIZE) * Long.BYTES);
    }

    /** The length ends the header, or is followed by padding, which is zero. */
    private static long findLengthOffset() {
        int offset = Raw.arrayBaseOffset(byte[].class) - Integer.BYTES;
        return Raw.getInt(new byte[77], offset) == 77 ? offset : offset - Integer.BYTES;
    }
}
