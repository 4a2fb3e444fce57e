package dev.heapglass.jdk;

import java.nio.ByteBuffer;
import jdk.internal.access.SharedSecrets;
import jdk.internal.misc.VM;

/** What a direct byte buffer has to do with its memory. */
public enum BufferKind {
    /** From {@code allocateDirect}: the memory is freed when the buffer is collected. */
    ALLOCATED,
    /** From {@code FileChannel.map}. */
    MAPPED,
    /** Around an address that native code or a library such as Netty allocated, and must free. */
    WRAPPED,
    /** A slice or duplicate, a view of a memory segment, or a buffer whose cleaner has been run. */
    BORROWED;

    /** Whether the buffers of this class have memory outside the heap, and we can tell whose. */
    public static boolean isDirect(Class<?> type) {
        return Feature.DIRECT_BUFFERS.isOn()
                && JdkField.BUFFER_CLEANER.declarer().isAssignableFrom(type);
    }

    /** The capacity of {@code buffer} if it is a direct one of this kind, or else {@code otherwise}. */
    public long capacityOr(ByteBuffer buffer, long otherwise) {
        return isDirect(buffer.getClass()) && of(buffer) == this ? JdkField.BUFFER_CAPACITY.intIn(buffer) : otherwise;
    }

    private static BufferKind of(Object buffer) {
        Object cleaner = JdkField.BUFFER_CLEANER.reference(buffer);
        if (cleaner == null) {
            boolean view = JdkField.BUFFER_VIEWED.reference(buffer) != null
                    || JdkField.BUFFER_SEGMENT.reference(buffer) != null;
            return view ? BORROWED : WRAPPED;
        }
        if (hasRun(cleaner)) {
            return BORROWED;
        }
        return JdkField.BUFFER_FILE.reference(buffer) == null ? ALLOCATED : MAPPED;
    }

    /** A cleaner that has run is linked to itself, or from JDK 26 to nothing. Before 26 the last of the list has no link. */
    @SuppressWarnings("ReferenceEquality") // Links.
    private static boolean hasRun(Object cleaner) {
        JdkField link = JdkField.CLEANER_LINK;
        return link.declarer().isInstance(cleaner)
                && link.reference(cleaner) == (link.fieldName().equals("next") ? cleaner : null);
    }

    /** The JVM's own count of direct memory, which includes that of dead buffers until a GC finds them. */
    public static long jvmBytes() {
        return SharedSecrets.getJavaNioAccess().getDirectBufferPool().getTotalCapacity();
    }

    /** {@code -XX:MaxDirectMemorySize}. */
    public static long limitBytes() {
        return VM.maxDirectMemory();
    }
}
