package dev.heapglass.jdk;

import java.util.Properties;

/** The JDK's release, as the facts in which releases differ. No other code tests a version. */
public final class Release {
    public static final int OLDEST = 17;

    /** The newest release that CI runs. */
    public static final int NEWEST = 27;

    static final int NUMBER = Runtime.version().feature();

    /** {@code Thread.sleep} and {@code Object.wait} are native methods, so only their callers can be rewritten. */
    static final boolean SLEEP_IS_NATIVE = NUMBER < 19;

    /** {@code Unsafe.objectFieldOffset(Class, String)} also finds a static field. JDK-8361300 ended that. */
    static final boolean UNSAFE_FINDS_STATICS_BY_NAME = NUMBER < 26;

    static final boolean HAS_SECURITY_MANAGER = NUMBER < 24;

    /** A G1 region records the bytes that the last marking found live. Later releases record its garbage. */
    public static final boolean G1_RECORDS_LIVE_BYTES = NUMBER < 20;

    /** The ZGC without generations has names that start with X, not Z. */
    public static final boolean OLD_ZGC_IS_CALLED_X = NUMBER >= 21;

    /** A full GC of Parallel leaves more garbage in place than {@code MarkSweepDeadRatio} says. */
    public static final boolean PARALLEL_LEAVES_EXTRA_GARBAGE = NUMBER < 23;

    /** Under G1, C2 marks the card of the stored field, and not that of its object's start. */
    public static final boolean C2_MARKS_THE_FIELDS_CARD = NUMBER >= 24;

    /** The buffers through which a channel copies heap buffers count against {@code MaxDirectMemorySize}. */
    public static final boolean CHANNELS_TAKE_DIRECT_MEMORY = NUMBER < 25;

    /** The releases whose G1 has a dirty card queue. JEP 522 replaced it with a second card table. */
    public static final String RELEASES_WITH_CARD_QUEUE = "JDK 17 to 25";

    public static final boolean HAS_CARD_QUEUE = NUMBER < 26;

    /** Shenandoah clears every soft reference in a collection that was asked for. */
    public static final boolean SHENANDOAH_CLEARS_SOFT_ON_REQUEST = NUMBER < 26;

    public static final boolean COMPACT_HEADERS_BY_DEFAULT = NUMBER >= 27;

    private Release() {}

    /** Whether we have read this release's source and run our tests on it. */
    public static boolean isKnown() {
        return NUMBER <= NEWEST;
    }

    /** Whether the JVM with these system properties is older than {@link #OLDEST}. */
    public static boolean isTooOld(Properties jvm) {
        return numberOf(jvm) < OLDEST;
    }

    /** Whether the JVM with these system properties counts the gaps in its heap as int arrays and plain objects. */
    public static boolean hasUnnamedFillers(Properties jvm) {
        return !isTooOld(jvm) && numberOf(jvm) < 19;
    }

    /** JDK 8 calls itself 1.8. */
    private static double numberOf(Properties jvm) {
        return Double.parseDouble(jvm.getProperty("java.specification.version", "0"));
    }
}
