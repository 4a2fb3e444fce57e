package dev.heapglass.histogram;

import dev.heapglass.walk.ClassTotal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The totals and the largest classes of one walk, in 4 KB. Classes of one name in several loaders are added up. */
public final class Sample {
    public static final int CLASSES = 200;

    private static final Comparator<Size> LARGEST_FIRST =
            Comparator.comparingLong(Size::bytes).reversed().thenComparing(Size::name);

    private final Instant taken;
    private final long totalInstances;
    private final long totalBytes;
    private final long cutBytes;
    /** Sorted, for look-up. */
    private final String[] names;

    private final long[] instances;
    private final long[] bytes;

    /** The live objects of the classes with one name. */
    public record Size(String name, long instances, long bytes) {
        Size plus(Size other) {
            return new Size(name, instances + other.instances, bytes + other.bytes);
        }
    }

    public Sample(Instant taken, List<ClassTotal> classes) {
        Map<String, Size> byName = new HashMap<>();
        for (ClassTotal total : classes) {
            String name = total.type().name();
            byName.merge(name, new Size(name, total.instances(), total.bytes()), Size::plus);
        }
        List<Size> all = byName.values().stream().sorted(LARGEST_FIRST).toList();
        List<Size> kept = all.stream()
                .limit(CLASSES)
                .sorted(Comparator.comparing(Size::name))
                .toList();
        this.taken = taken;
        totalInstances = all.stream().mapToLong(Size::instances).sum();
        totalBytes = all.stream().mapToLong(Size::bytes).sum();
        cutBytes = all.size() > CLASSES ? all.get(CLASSES).bytes : 0;
        names = kept.stream().map(Size::name).toArray(String[]::new);
        instances = kept.stream().mapToLong(Size::instances).toArray();
        bytes = kept.stream().mapToLong(Size::bytes).toArray();
    }

    public Instant taken() {
        return taken;
    }

    public long instances() {
        return totalInstances;
    }

    public long bytes() {
        return totalBytes;
    }

    /** The classes that were kept, largest first. */
    public List<Size> largest() {
        List<Size> sizes = new ArrayList<>();
        for (int i = 0; i < names.length; i++) {
            sizes.add(size(i));
        }
        sizes.sort(LARGEST_FIRST);
        return sizes;
    }

    /** Empty if the class was not among the largest. */
    public Optional<Size> find(String name) {
        int index = Arrays.binarySearch(names, name);
        return index < 0 ? Optional.empty() : Optional.of(size(index));
    }

    /** The bytes of a class, or the most that it can have had if it was not kept. */
    long bytesAtMost(String name) {
        return find(name).map(Size::bytes).orElse(cutBytes);
    }

    private Size size(int index) {
        return new Size(names[index], instances[index], bytes[index]);
    }
}
