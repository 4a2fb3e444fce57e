package dev.heapglass.vm;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Set;

/** HotSpot's collectors, and the counters of the running one. Reads nothing from libjvm. */
public enum Collector {
    SERIAL,
    PARALLEL,
    G1,
    /** The only ZGC of JDK 17 and the default one of 21. */
    Z,
    GENERATIONAL_Z,
    SHENANDOAH,
    EPSILON,
    UNKNOWN;

    private static final List<GarbageCollectorMXBean> BEANS = ManagementFactory.getGarbageCollectorMXBeans();
    private static final Set<String> FULL_COLLECTORS = Set.of("MarkSweepCompact", "PS MarkSweep", "G1 Old Generation");
    private static final Collector RUNNING = identify();

    public static Collector running() {
        return RUNNING;
    }

    /** Whether objects move while the host runs, and not only in pauses. */
    public boolean movesConcurrently() {
        return this == Z || this == GENERATIONAL_Z || this == SHENANDOAH || this == UNKNOWN;
    }

    /** A number that grows with every collection and, under ZGC and Shenandoah, with every pause of a cycle. */
    public static long events() {
        long events = 0;
        for (int i = 0; i < BEANS.size(); i++) {
            events += BEANS.get(i).getCollectionCount();
        }
        return events;
    }

    /** How many full collections Serial, Parallel or G1 has run; 0 under the others. */
    public static long fullCollections() {
        for (GarbageCollectorMXBean bean : BEANS) {
            if (FULL_COLLECTORS.contains(bean.getName())) {
                return bean.getCollectionCount();
            }
        }
        return 0;
    }

    private static Collector identify() {
        for (GarbageCollectorMXBean bean : BEANS) {
            Collector collector = switch (bean.getName()) {
                case "MarkSweepCompact" -> SERIAL;
                case "PS MarkSweep" -> PARALLEL;
                case "G1 Old Generation" -> G1;
                case "ZGC Pauses" -> Z;
                case "ZGC Major Pauses" -> GENERATIONAL_Z;
                case "Shenandoah Pauses" -> SHENANDOAH;
                case "Epsilon Heap" -> EPSILON;
                default -> UNKNOWN;
            };
            if (collector != UNKNOWN) {
                return collector;
            }
        }
        return UNKNOWN;
    }
}
