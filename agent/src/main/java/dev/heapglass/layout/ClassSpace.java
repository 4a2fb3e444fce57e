package dev.heapglass.layout;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The space that the live instances of one class take. Lists by model are in the order of {@link HeapLayout#models}.
 *
 * @param loader null if the class has no live instance
 * @param bytes of all instances together, as are {@code headerBytes}, {@code paddingBytes} and {@code bytesByModel}
 * @param instanceBytesByModel of one instance; empty for arrays, and of the fixed part for mirrors and stack chunks
 * @param slots empty unless they were asked for
 */
public record ClassSpace(
        String name,
        @Nullable String loader,
        long instances,
        long bytes,
        long headerBytes,
        long paddingBytes,
        List<Long> bytesByModel,
        List<Long> instanceBytesByModel,
        List<Slot> slots) {}
