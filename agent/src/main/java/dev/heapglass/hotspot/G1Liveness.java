package dev.heapglass.hotspot;

import static dev.heapglass.jdk.Raw.UNSAFE;

import dev.heapglass.jdk.PerfCounters;
import dev.heapglass.jdk.VariableSizes;
import java.lang.management.GarbageCollectorMXBean;
import java.util.OptionalLong;

/**
 * What G1's region descriptors say about live bytes. Every read stays inside a descriptor, which is never freed (see
 * {@link G1Regions}). A GC during a pass can make a sum wrong, so callers check that none ran.
 */
public final class G1Liveness {
    private final G1Regions regions;
    private final long regionBytes;
    private final long descriptorBytes;
    private final long bottomOffset;

    G1Liveness(VmTables tables, G1Regions regions) {
        this.regions = regions;
        regionBytes = 1L << regions.regionShift();
        descriptorBytes = tables.size("HeapRegion");
        bottomOffset = tables.offset("HeapRegion::_bottom", "HeapWord*");
    }

    /**
     * The sum over old regions of what the last marking left there: {@code _prev_marked_bytes} on JDK 17, with marked
     * humongous regions counted whole, and {@code _garbage_bytes} from 21. Empty if a value is not plausible.
     */
    OptionalLong markingSum(boolean countsLive) {
        long sum = 0;
        for (int region = 0; region < regions.regionCount(); region++) {
            Generations.Space space = regions.spaceOfRegion(region);
            if (space != Generations.Space.OLD && space != Generations.Space.HUMONGOUS) {
                continue;
            }
            long bytes = afterMarkingPointers(regions.descriptor(region));
            if (bytes < 0 || bytes > regionBytes) {
                return OptionalLong.empty();
            }
            if (space == Generations.Space.OLD) {
                sum += bytes;
            } else if (countsLive && bytes > 0) {
                sum += regionBytes;
            }
        }
        return OptionalLong.of(sum);
    }

    /**
     * A number for the old region of {@code address} that changes only when a marking ends, or when an evacuation moves
     * some of the region's objects and has to leave others: for want of space, or because they are pinned.
     */
    public int stampAt(long address) {
        long descriptor = regions.descriptor(regions.regionOf(address));
        return descriptor == 0 ? 0 : (int) afterMarkingPointers(descriptor);
    }

    /** How many Remark and Cleanup pauses there have been. JDK 17 has no bean for them. */
    public static long markingPauses() {
        GarbageCollectorMXBean bean = Collector.bean(Collector.G1_MARKING_PAUSES);
        return bean != null
                ? bean.getCollectionCount()
                : PerfCounters.number("sun.gc.collector.2.invocations").orElse(0);
    }

    /**
     * The tables do not list the field. In JDK 17 to 27 it follows the only pointers after {@code _type} that point into
     * the region itself: the tops at mark start, or {@code _parsable_bottom}.
     */
    private long afterMarkingPointers(long descriptor) {
        long bottom = UNSAFE.getLong(descriptor + bottomOffset);
        boolean afterPointer = false;
        for (long offset = (regions.tagOffset() + Long.BYTES) & -Long.BYTES;
                offset < descriptorBytes;
                offset += Long.BYTES) {
            long word = UNSAFE.getLong(descriptor + offset);
            if (word >= bottom && word <= bottom + regionBytes) {
                afterPointer = true;
            } else if (afterPointer) {
                return word;
            }
        }
        return -1;
    }

    /**
     * The space behind the ends of humongous objects. It needs the lengths of arrays that we have no
     * reference to, and a GC may unmap their regions at any moment. So they are read through the kernel, which answers
     * with an error where a plain read would crash. Empty except on Linux.
     */
    OptionalLong humongousSlackBytes() {
        try (KernelMemory memory = new KernelMemory()) {
            long slack = 0;
            for (int region = 0; region < regions.regionCount(); region++) {
                if (regions.startsHumongous(region)) {
                    long bottom = UNSAFE.getLong(regions.descriptor(region) + bottomOffset);
                    slack += slack(memory.getInt(bottom + VariableSizes.LENGTH_OFFSET), spaceFrom(region));
                }
            }
            return OptionalLong.of(slack);
        } catch (VmTables.Mismatch unreadable) {
            return OptionalLong.empty();
        }
    }

    private long spaceFrom(int first) {
        int end = first + 1;
        while (regions.spaceOfRegion(end) == Generations.Space.HUMONGOUS && !regions.startsHumongous(end)) {
            end++;
        }
        return (end - first) * regionBytes;
    }

    /** A humongous object fills over half of its space, so only one width of element fits. */
    private static long slack(long length, long space) {
        for (int width = Long.BYTES; width > 0 && length > 0; width /= 2) {
            if (length * width < space) {
                return Math.min(space - length * width, space / 2);
            }
        }
        return 0;
    }
}
