package dev.heapglass.hotspot;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** HotSpot's collectors with the names of their beans, and the counters of the running one. Reads nothing from libjvm. */
public enum Collector {
    SERIAL("MarkSweepCompact", "Copy", "Tenured Gen", ""),
    PARALLEL("PS MarkSweep", "PS Scavenge", "PS Old Gen", ""),
    G1("G1 Old Generation", "G1 Young Generation", "G1 Old Gen", "G1 Survivor Space"),

    /** The only ZGC of JDK 17 and the default one of 21. */
    Z("ZGC Cycles", "", "", ""),
    GENERATIONAL_Z("ZGC Major Cycles", "ZGC Minor Cycles", "", "ZGC Young Generation"),
    SHENANDOAH("Shenandoah Cycles", "", "", ""),
    EPSILON("Epsilon Heap", "", "", ""),
    UNKNOWN("", "", "", "");

    /** The bean of G1's Remark and Cleanup pauses, from JDK 20. */
    static final String G1_MARKING_PAUSES = "G1 Concurrent GC";

    private static final List<GarbageCollectorMXBean> BEANS =
            ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
    private static final Collector RUNNING = identify();
    private static final @Nullable GarbageCollectorMXBean WHOLE_HEAP = bean(RUNNING.wholeHeapBean);
    private static final @Nullable GarbageCollectorMXBean YOUNG = bean(RUNNING.youngBean);
    private static final @Nullable GarbageCollectorMXBean WHOLE_HEAP_PAUSES =
            bean(RUNNING.wholeHeapBean.replace("Cycles", "Pauses"));

    /** The bean of the collections that trace the whole heap: full GCs, or whole concurrent cycles. */
    final String wholeHeapBean;

    // Each of these is empty if the collector has none, or if we do not need it.
    final String youngBean;
    final String oldPool;
    final String survivorPool;

    Collector(String wholeHeapBean, String youngBean, String oldPool, String survivorPool) {
        this.wholeHeapBean = wholeHeapBean;
        this.youngBean = youngBean;
        this.oldPool = oldPool;
        this.survivorPool = survivorPool;
    }

    public static Collector running() {
        return RUNNING;
    }

    /** Whether objects move while the host runs, and not only in pauses. */
    public boolean movesConcurrently() {
        return this == Z || this == GENERATIONAL_Z || this == SHENANDOAH || this == UNKNOWN;
    }

    public boolean isZgc() {
        return this == Z || this == GENERATIONAL_Z;
    }

    /** How many collections have ended, young ones and whole cycles. */
    public static long collections() {
        return count(WHOLE_HEAP) + count(YOUNG);
    }

    /** How many full GCs, or cycles over the whole heap, have ended. */
    public static long wholeHeapCollections() {
        return count(WHOLE_HEAP);
    }

    /** How many pauses ZGC's cycles over the whole heap have had. */
    public static long wholeHeapPauses() {
        return count(WHOLE_HEAP_PAUSES);
    }

    private static long count(@Nullable GarbageCollectorMXBean bean) {
        return bean == null ? 0 : bean.getCollectionCount();
    }

    /** A number that grows with every collection and, under ZGC and Shenandoah, with every pause of a cycle. */
    public static long events() {
        long events = 0;
        for (int i = 0; i < BEANS.size(); i++) {
            events += BEANS.get(i).getCollectionCount();
        }
        return events;
    }

    static @Nullable GarbageCollectorMXBean bean(String name) {
        for (int i = 0; i < BEANS.size(); i++) {
            if (BEANS.get(i).getName().equals(name)) {
                return BEANS.get(i);
            }
        }
        return null;
    }

    /** The last collection of the bean with this name; null if there has been none. */
    static @Nullable GcInfo last(String beanName) {
        GarbageCollectorMXBean bean = bean(beanName);
        return bean == null || bean.getCollectionCount() == 0 ? null : bean.getLastGcInfo();
    }

    private static Collector identify() {
        for (Collector collector : values()) {
            if (bean(collector.wholeHeapBean) != null) {
                return collector;
            }
        }
        return UNKNOWN;
    }
}
