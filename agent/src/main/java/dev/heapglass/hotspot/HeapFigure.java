package dev.heapglass.hotspot;

/**
 * What the JVM itself says of the size of its heap's contents.
 *
 * @param marginBytes how much of {@code bytes} may be gaps and garbage that the collector left in place
 * @param epochMillis when the figure was true
 * @param collectedSince whether another collection has run since, so that the host has been allocating
 */
public record HeapFigure(Source source, long bytes, long marginBytes, long epochMillis, boolean collectedSince) {
    public enum Source {
        FULL_GC,
        /** G1's concurrent marking. */
        MARKING_CYCLE,
        /** A whole cycle of ZGC or Shenandoah. */
        GC_CYCLE,
        /** Includes the old generation's garbage. */
        YOUNG_GC,
        /** Includes all garbage. */
        HEAP_IN_USE;

        /** Whether the collector traced the whole heap for this figure. Otherwise it is only an upper bound. */
        public boolean isLive() {
            return this != YOUNG_GC && this != HEAP_IN_USE;
        }
    }
}
