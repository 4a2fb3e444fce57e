package dev.heapglass.jdk;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import jdk.internal.access.JavaNioAccess;
import jdk.internal.access.SharedSecrets;

/**
 * A buffer for a channel's reads and writes that does not count against {@code MaxDirectMemorySize}. Given a heap buffer,
 * JDK 17 and 21 copy through one that does, and at the limit they run a full GC and then fail. For one thread.
 */
public final class SocketBuffer implements AutoCloseable {
    private final long address;
    private ByteBuffer buffer;

    public SocketBuffer(int bytes) {
        address = Raw.UNSAFE.allocateMemory(bytes);
        buffer = around(address, bytes);
    }

    /** The buffer, cleared. It must not be kept. */
    public ByteBuffer cleared() {
        return buffer.clear();
    }

    /** Call it once. */
    @Override
    public void close() {
        buffer = ByteBuffer.allocate(0);
        Raw.UNSAFE.freeMemory(address);
    }

    /** The type of the method's last parameter differs between releases, so it cannot be linked against. */
    private static ByteBuffer around(long address, int bytes) {
        try {
            for (Method method : JavaNioAccess.class.getMethods()) {
                if (method.getName().equals("newDirectByteBuffer") && method.getParameterCount() == 4) {
                    // With an attachment it is a view, and so no part of the host's native memory in /buffers.
                    return (ByteBuffer) method.invoke(SharedSecrets.getJavaNioAccess(), address, bytes, "", null);
                }
            }
        } catch (ReflectiveOperationException | IllegalArgumentException changed) {
            // A heap buffer works too, and takes no direct memory on the releases after 21 that we know.
        }
        return ByteBuffer.allocate(bytes);
    }
}
