package dev.heapglass.rewrite;

import dev.heapglass.base.AgentThread;
import dev.heapglass.jdk.ThreadFields;
import dev.heapglass.jdk.VmRoots;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Finds the methods that a retransformation would strand. HotSpot never compiles a method's old code again, so a frame that
 * is running then stays in the interpreter until it returns. That matters if the frame does not return and computes in
 * its own body. Samples of the running threads' stacks show both: it is in all of them, and on top in some.
 *
 * <p>A method that is called again the moment it returns may look the same, and is then taken for a loop.
 */
final class RunningLoops {
    private static final int ROUNDS = 60;
    private static final long GAP_NANOS = 2_000_000;

    /** Listing the threads allocates for each of them. */
    private static final int ROUNDS_PER_LISTING = 4;

    /** A round stops the JVM, for longer with many running threads. The host runs this many times as long in between. */
    private static final int GAP_PER_PAUSE = 4;

    private static final long MAX_NANOS = 2_000_000_000;

    /** A frame that computes for less than one part in this many of the time can afford the interpreter. */
    private static final int BUSY_DIVISOR = 20;

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Set<String> classNames;
    private final Map<Long, Samples> samplesById = new HashMap<>();
    private int rounds;

    private RunningLoops(Set<String> classNames) {
        this.classNames = classNames;
    }

    /** For each of these classes that has such a method, its name by the class's. Takes about 150 ms. */
    static Map<String, String> in(Set<String> classNames) {
        return classNames.isEmpty() ? Map.of() : new RunningLoops(classNames).find();
    }

    private Map<String, String> find() {
        // A recording that is cancelled gets here interrupted, and would take all its samples at once.
        boolean interrupted = Thread.interrupted();
        for (long end = System.nanoTime() + MAX_NANOS; rounds < ROUNDS && System.nanoTime() - end < 0; rounds++) {
            if (rounds % ROUNDS_PER_LISTING == 0) {
                watchRunningThreads();
            }
            long start = System.nanoTime();
            sample();
            LockSupport.parkNanos(Math.max(GAP_NANOS, GAP_PER_PAUSE * (System.nanoTime() - start)));
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        Map<String, String> loops = new TreeMap<>();
        samplesById.values().forEach(samples -> samples.addLoopsTo(loops));
        return loops;
    }

    private void watchRunningThreads() {
        Thread[] all = VmRoots.threads();
        for (Thread carrier : all) {
            Thread mounted = ThreadFields.mountedOn(carrier);
            if (mounted != null) {
                samplesById.putIfAbsent(ThreadFields.id(mounted), new Samples(mounted));
            }
        }
        long[] ids = Arrays.stream(all)
                .filter(thread -> !(thread instanceof AgentThread))
                .mapToLong(ThreadFields::id)
                .filter(id -> id > 0)
                .toArray();
        // Without frames, this does not stop the JVM.
        for (ThreadInfo info : threads.getThreadInfo(ids, 0)) {
            if (info != null && info.getThreadState() == Thread.State.RUNNABLE && !info.isInNative()) {
                samplesById.putIfAbsent(info.getThreadId(), new Samples(null));
            }
        }
    }

    /** Asks the bean about platform threads, since a host's may override {@code getStackTrace}. */
    private void sample() {
        long[] ids = samplesById.entrySet().stream()
                .filter(entry ->
                        entry.getValue().virtual == null && entry.getValue().isSuspect())
                .mapToLong(Map.Entry::getKey)
                .toArray();
        ThreadInfo[] infos = threads.getThreadInfo(ids, Integer.MAX_VALUE);
        for (int i = 0; i < ids.length; i++) {
            ThreadInfo info = infos[i];
            Objects.requireNonNull(samplesById.get(ids[i]))
                    .add(
                            info == null ? new StackTraceElement[0] : info.getStackTrace(),
                            info != null && info.getThreadState() == Thread.State.RUNNABLE);
        }
        for (Samples samples : samplesById.values()) {
            Thread virtual = samples.virtual;
            if (virtual != null && samples.isSuspect()) {
                samples.add(virtual.getStackTrace(), virtual.getState() == Thread.State.RUNNABLE);
            }
        }
    }

    /** What the samples of one thread have in common. */
    private final class Samples {
        private final @Nullable Thread virtual;

        /** The frames that were in every sample, from the bottom up. */
        private final List<Frame> lasting = new ArrayList<>();

        private boolean sampled;

        Samples(@Nullable Thread virtual) {
            this.virtual = virtual;
        }

        boolean isSuspect() {
            return !sampled || lasting.stream().anyMatch(frame -> classNames.contains(frame.place.getClassName()));
        }

        void add(StackTraceElement[] stack, boolean running) {
            for (int i = stack.length - 1; i >= 0 && !sampled; i--) {
                lasting.add(new Frame(stack[i]));
            }
            sampled = true;
            int same = 0;
            while (same < Math.min(lasting.size(), stack.length)
                    && lasting.get(same).isIn(stack[stack.length - 1 - same])) {
                same++;
            }
            lasting.subList(same, lasting.size()).clear();
            if (running && same > 0 && same == stack.length && !stack[0].isNativeMethod()) {
                lasting.get(same - 1).timesOnTop++;
            }
        }

        void addLoopsTo(Map<String, String> loops) {
            for (Frame frame : lasting) {
                if (frame.timesOnTop * BUSY_DIVISOR >= rounds && classNames.contains(frame.place.getClassName())) {
                    loops.put(frame.place.getClassName(), frame.place.getMethodName());
                }
            }
        }
    }

    private static final class Frame {
        private final StackTraceElement place;
        private int timesOnTop;

        Frame(StackTraceElement place) {
            this.place = place;
        }

        boolean isIn(StackTraceElement other) {
            return place.getMethodName().equals(other.getMethodName())
                    && place.getClassName().equals(other.getClassName());
        }
    }
}
