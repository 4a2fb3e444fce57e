package dev.heapglass.it;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A histogram in jmap's text, by class name; rows of one name are added up. Shares no code with the product. */
public record Rows(Map<String, Count> byName) {
    private static final Pattern ROW = Pattern.compile("(?m)^ *\\d+: +(\\d+) +(\\d+) +(.+?)(?: \\([^ ()]+\\))?$");

    public record Count(long instances, long bytes) {
        public static final Count NONE = new Count(0, 0);

        Count plus(Count other) {
            return new Count(instances + other.instances, bytes + other.bytes);
        }
    }

    public static Rows parse(String text) {
        Map<String, Count> byName = new TreeMap<>();
        for (Matcher row = ROW.matcher(text); row.find(); ) {
            byName.merge(
                    row.group(3), new Count(Long.parseLong(row.group(1)), Long.parseLong(row.group(2))), Count::plus);
        }
        if (!text.contains("#instances")) {
            throw new AssertionError("not a histogram: " + text);
        }
        return new Rows(byName);
    }

    public Count of(String name) {
        return byName.getOrDefault(name, Count.NONE);
    }

    public Count of(Class<?> type) {
        return of(type.getName());
    }

    /** The rows whose names hold {@code text}: a package's name gives its classes and their arrays. */
    public Map<String, Count> containing(String text) {
        return matching(name -> name.contains(text));
    }

    public Map<String, Count> matching(Predicate<String> wanted) {
        Map<String, Count> rows = new TreeMap<>(byName);
        rows.keySet().removeIf(wanted.negate());
        return rows;
    }

    public long totalBytes() {
        return byName.values().stream().mapToLong(Count::bytes).sum();
    }

    /** The sum over classes of the difference in bytes, over the total of {@code truth}, both without fillers. */
    public double byteError(Rows truth) {
        Map<String, Count> real = truth.matching(name -> !name.contains("jdk.internal.vm.Filler"));
        Map<String, Long> differences = new TreeMap<>();
        byName.forEach((name, count) -> differences.put(name, count.bytes()));
        real.forEach((name, count) -> differences.merge(name, -count.bytes(), Long::sum));
        return (double) differences.values().stream().mapToLong(Math::abs).sum() / new Rows(real).totalBytes();
    }
}
