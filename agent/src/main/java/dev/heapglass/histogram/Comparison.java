package dev.heapglass.histogram;

import dev.heapglass.histogram.Histogram.Row;
import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.jdk.Release;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/**
 * Our histogram beside the VM's. Rows of one name are added up, since the VM's text does not name loaders.
 *
 * @param byteError the sum over classes of the difference in bytes, over the VM's total, both without named fillers
 * @param live whether the VM's histogram is taken to be free of garbage
 * @param whole false if the VM's histogram was cut; then only its classes are compared
 * @param differences the classes that differ, the largest difference first
 */
public record Comparison(
        double byteError,
        boolean live,
        boolean whole,
        int classes,
        Count ours,
        Count vm,
        List<Difference> differences) {
    /** A JDK's own CDS archive holds a little over 1 MB of objects. */
    private static final long ARCHIVE_BYTES = 1_500_000;

    /** A histogram that exceeds ours by more than this share is assumed to include garbage, unless it is known not to. */
    private static final double GARBAGE_SHARE = 0.05;

    /** Instances and their bytes. */
    public record Count(long instances, long bytes) {
        static final Count NONE = new Count(0, 0);

        Count plus(Count other) {
            return new Count(instances + other.instances, bytes + other.bytes);
        }
    }

    /** One class whose rows differ. */
    public record Difference(String name, Count ours, Count vm, Reason reason) {
        /** Ours less the VM's. */
        public long bytes() {
            return ours.bytes - vm.bytes;
        }
    }

    /** The likeliest cause of a difference, judged by the class, the direction and the size. */
    public enum Reason {
        FILLERS,
        CDS_OBJECTS,
        UNSEEN_FRAMES,
        GARBAGE,
        CHANGED
    }

    /**
     * Compares.
     *
     * @param live whether the VM collected garbage first; if that is not known, it is guessed from the totals
     * @param jvm the system properties of the JVM that both histograms describe
     */
    public static Comparison of(Histogram ours, SavedHistogram saved, Optional<Boolean> live, Properties jvm) {
        Map<String, Count> mine = byName(ours);
        Map<String, Count> theirs = byName(saved.histogram());
        if (saved.whole()) {
            mine.keySet().forEach(name -> theirs.putIfAbsent(name, Count.NONE));
        } else {
            mine.keySet().retainAll(theirs.keySet());
        }
        long error = 0;
        long realBytes = 0;
        for (Map.Entry<String, Count> row : theirs.entrySet()) {
            if (!JdkClasses.isFiller(row.getKey())) {
                error += Math.abs(mine.getOrDefault(row.getKey(), Count.NONE).bytes - row.getValue().bytes);
                realBytes += row.getValue().bytes;
            }
        }
        Count ourTotal = sum(mine);
        Judge judge = new Judge(
                live.orElse(realBytes - ourTotal.bytes <= Math.max(GARBAGE_SHARE * realBytes, ARCHIVE_BYTES)),
                jvm.getProperty("java.vm.info", "").contains("sharing"),
                theirs.keySet().stream().noneMatch(JdkClasses::isFiller) && Release.hasUnnamedFillers(jvm));
        return new Comparison(
                (double) error / Math.max(1, realBytes),
                judge.live,
                saved.whole(),
                theirs.size(),
                ourTotal,
                sum(theirs),
                differences(mine, theirs, judge));
    }

    private static List<Difference> differences(Map<String, Count> mine, Map<String, Count> theirs, Judge judge) {
        List<Difference> differences = new ArrayList<>();
        theirs.forEach((name, vm) -> {
            Count ours = mine.getOrDefault(name, Count.NONE);
            if (!ours.equals(vm)) {
                differences.add(new Difference(name, ours, vm, judge.reason(name, ours, vm)));
            }
        });
        differences.sort(Comparator.comparingLong((Difference row) -> -Math.abs(row.bytes()))
                .thenComparing(Difference::name));
        return List.copyOf(differences);
    }

    /** With {@code plainFillers}, as before JDK 19, the VM counts the gaps in its heap as int arrays and objects. */
    private record Judge(boolean live, boolean sharing, boolean plainFillers) {
        Reason reason(String name, Count ours, Count vm) {
            long missing = vm.bytes - ours.bytes;
            if (JdkClasses.isFiller(name)) {
                return Reason.FILLERS;
            } else if (missing <= 0) {
                return Reason.CHANGED;
            } else if (!live) {
                return Reason.GARBAGE;
            } else if (plainFillers && (name.equals("[I") || name.equals("java.lang.Object"))) {
                return Reason.FILLERS;
            }
            return sharing && JdkClasses.mayBeArchived(name) && missing <= ARCHIVE_BYTES
                    ? Reason.CDS_OBJECTS
                    : Reason.UNSEEN_FRAMES;
        }
    }

    private static Map<String, Count> byName(Histogram histogram) {
        Map<String, Count> counts = new HashMap<>();
        for (Row row : histogram.rows()) {
            counts.merge(row.name(), new Count(row.instances(), row.bytes()), Count::plus);
        }
        return counts;
    }

    private static Count sum(Map<String, Count> counts) {
        return counts.values().stream().reduce(Count.NONE, Count::plus);
    }
}
