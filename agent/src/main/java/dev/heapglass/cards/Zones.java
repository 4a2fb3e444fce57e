package dev.heapglass.cards;

import dev.heapglass.jdk.VmFlags;

/**
 * The thresholds of refinement, in completed buffers. HotSpot adapts them to measured pause times; these stay fixed.
 *
 * @param bufferCards the capacity of a buffer
 * @param green so many are left for the next pause; the refinement thread works on the excess
 * @param red from so many on, a thread refines its own full buffer
 */
public record Zones(int bufferCards, int green, int red) {
    /** The zones that JDK 17 starts with by default. */
    static Zones running() {
        int green = (int) Math.max(1, VmFlags.number("ParallelGCThreads", 1));
        return new Zones((int) VmFlags.number("G1UpdateBufferSize", 256), green, 5 * green);
    }
}
