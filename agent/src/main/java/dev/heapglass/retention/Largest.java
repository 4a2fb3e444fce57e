package dev.heapglass.retention;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Keeps the heaviest few of many objects or places, and the totals of all. Of equal weights, the first offered wins. */
public final class Largest {
    private static final Comparator<Entry> LIGHTEST_FIRST =
            Comparator.comparingLong(Entry::weight).thenComparing(Entry::item, Comparator.reverseOrder());

    private final int limit;
    private final PriorityQueue<Entry> kept = new PriorityQueue<>(LIGHTEST_FIRST);
    private long threshold = Long.MIN_VALUE;
    private long count;
    private long totalWeight;

    private record Entry(int item, long weight) {}

    public Largest(int limit) {
        this.limit = limit;
    }

    public void offer(int item, long weight) {
        count++;
        totalWeight += weight;
        if (weight > threshold) {
            kept.add(new Entry(item, weight));
            if (kept.size() > limit) {
                kept.remove();
            }
            threshold = kept.size() == limit ? kept.element().weight : threshold;
        }
    }

    /** Heaviest first. */
    public List<Integer> items() {
        return kept.stream().sorted(LIGHTEST_FIRST.reversed()).map(Entry::item).toList();
    }

    /** How many were offered. */
    public long count() {
        return count;
    }

    public long totalWeight() {
        return totalWeight;
    }
}
