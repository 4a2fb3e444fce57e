package dev.heapglass.retention;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.BiFunction;

/** Keeps the heaviest few of many objects or places, and the totals of all. Of equal weights, the first offered wins. */
public final class Largest {
    private static final Comparator<Entry> LIGHTEST_FIRST =
            Comparator.comparingLong(Entry::weight).thenComparing(Entry::item, Comparator.reverseOrder());

    private final int limit;
    private final PriorityQueue<Entry> kept = new PriorityQueue<>(LIGHTEST_FIRST);
    private long threshold = Long.MIN_VALUE;
    private long count;
    private long totalWeight;

    private record Entry(int item, int tag, long weight) {}

    public Largest(int limit) {
        this.limit = limit;
    }

    public void offer(int item, long weight) {
        offer(item, 0, weight);
    }

    /** With a second number to keep beside the item. */
    void offer(int item, int tag, long weight) {
        count++;
        totalWeight += weight;
        if (weight > threshold) {
            kept.add(new Entry(item, tag, weight));
            if (kept.size() > limit) {
                kept.remove();
            }
            threshold = kept.size() == limit ? kept.element().weight : threshold;
        }
    }

    /** Heaviest first. */
    public List<Integer> items() {
        return items((item, tag) -> item);
    }

    <T> List<T> items(BiFunction<Integer, Integer, T> withTag) {
        return kept.stream()
                .sorted(LIGHTEST_FIRST.reversed())
                .map(entry -> withTag.apply(entry.item, entry.tag))
                .toList();
    }

    /** How many were offered. */
    public long count() {
        return count;
    }

    public long totalWeight() {
        return totalWeight;
    }
}
