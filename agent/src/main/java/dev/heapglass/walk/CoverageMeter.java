package dev.heapglass.walk;

import dev.heapglass.hotspot.HeapFigure;
import dev.heapglass.hotspot.HeapFigures;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** Compares walks with what the JVM knows, and decides whether the difference deserves a warning. One per walker. */
final class CoverageMeter {
    /** The CDS archive, the VM's own objects and a few half-filled regions stay below this. */
    private static final long SMALLEST_GAP_BYTES = 16 << 20;

    /** After this long, a host that allocates may well hold less than it did. */
    private static final long FRESH_MILLIS = 60_000;

    private final Supplier<HeapFigure> figures;
    private final Supplier<OptionalLong> largeArraySlack;

    /** The time of a figure that a walk has matched: a later shortfall was dropped, and is not hidden. */
    private long matchedEpochMillis;

    CoverageMeter(boolean portable) {
        HeapFigures jvm = new HeapFigures(portable);
        figures = jvm::best;
        largeArraySlack = jvm::largeArraySlackBytes;
    }

    CoverageMeter(Supplier<HeapFigure> figures, Supplier<OptionalLong> largeArraySlack) {
        this.figures = figures;
        this.largeArraySlack = largeArraySlack;
    }

    /**
     * @param workingHeapBytes what the walk's own tables took on the heap; a GC during the walk counted them
     * @param complete false for a walk that was cut short, which has a warning of its own
     */
    synchronized Coverage measure(
            long walkedBytes, long stackOnlyBytes, long workingHeapBytes, boolean complete, Frames.Seen seen) {
        HeapFigure figure = figures.get();
        long ageMillis = Math.max(0, System.currentTimeMillis() - figure.epochMillis());
        long jvmBytes = figure.bytes();
        long marginBytes = figure.marginBytes() + workingHeapBytes;
        if (figure.source().isLive() && jvmBytes - walkedBytes > SMALLEST_GAP_BYTES) {
            OptionalLong slack = largeArraySlack.get();
            // Arrays allocated since the figure have slack too, so this may take off too much.
            jvmBytes = Math.max(walkedBytes, jvmBytes - slack.orElse(0));
            // At worst, every array that we reached takes twice its size.
            marginBytes += slack.isPresent() ? 0 : walkedBytes;
        }
        long unaccountedBytes = Math.max(0, jvmBytes - walkedBytes);
        long realShare = jvmBytes / (figure.collectedSince() && ageMillis > FRESH_MILLIS ? 3 : 10);
        boolean shortfall = unaccountedBytes - marginBytes > Math.max(SMALLEST_GAP_BYTES, realShare);
        if (!shortfall && figure.source().isLive()) {
            matchedEpochMillis = figure.epochMillis();
        }
        boolean missing = shortfall
                && complete
                && figure.source().isLive()
                && figure.epochMillis() != matchedEpochMillis
                && seen.threads().stream().anyMatch(ThreadFrames::mayHideData);
        return new Coverage(
                walkedBytes,
                stackOnlyBytes,
                jvmBytes,
                figure.source(),
                ageMillis,
                unaccountedBytes,
                missing,
                seen.publishing(),
                seen.waitedMillis(),
                seen.virtualThreadsRead(),
                seen.virtualThreadsUnlisted(),
                seen.threads());
    }
}
