package dev.heapglass.vm;

import static dev.heapglass.vm.Raw.UNSAFE;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.util.Objects;
import jdk.internal.access.SharedSecrets;
import jdk.internal.misc.VM;
import org.jspecify.annotations.Nullable;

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

    /** The class of direct byte buffers. */
    public static final Class<?> TYPE = Objects.requireNonNull(BootLoader.find("java.nio.DirectByteBuffer"));

    private static final long CLEANER = UNSAFE.objectFieldOffset(TYPE, "cleaner");
    private static final long VIEWED = UNSAFE.objectFieldOffset(TYPE, "att");
    private static final long FILE = UNSAFE.objectFieldOffset(MappedByteBuffer.class, "fd");
    private static final long SEGMENT = UNSAFE.objectFieldOffset(Buffer.class, "segment");
    private static final long CAPACITY = UNSAFE.objectFieldOffset(Buffer.class, "capacity");

    private static final @Nullable Class<?> CLEANER_TYPE =
            Class.forName(Buffer.class.getModule(), "jdk.internal.ref.Cleaner");
    private static final long NEXT_CLEANER = CLEANER_TYPE == null ? 0 : UNSAFE.objectFieldOffset(CLEANER_TYPE, "next");

    /** The capacity of {@code buffer} if it is a direct one of this kind, or else {@code otherwise}. */
    public long capacityOr(ByteBuffer buffer, long otherwise) {
        return TYPE.isInstance(buffer) && of(buffer) == this ? UNSAFE.getInt(buffer, CAPACITY) : otherwise;
    }

    private static BufferKind of(Object buffer) {
        Object cleaner = UNSAFE.getReference(buffer, CLEANER);
        if (cleaner == null) {
            boolean view = UNSAFE.getReference(buffer, VIEWED) != null || UNSAFE.getReference(buffer, SEGMENT) != null;
            return view ? BORROWED : WRAPPED;
        }
        // Cleaner.remove links a cleaner that has run to itself.
        if (cleaner.getClass() == CLEANER_TYPE && UNSAFE.getReference(cleaner, NEXT_CLEANER) == cleaner) {
            return BORROWED;
        }
        return UNSAFE.getReference(buffer, FILE) == null ? ALLOCATED : MAPPED;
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
