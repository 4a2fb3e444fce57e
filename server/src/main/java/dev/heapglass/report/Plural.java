package dev.heapglass.report;

import dev.heapglass.base.Units;

/** A number with its noun. */
public final class Plural {
    private Plural() {}

    /** {@code 1 path}, {@code 1,200 paths}. */
    public static String of(long count, String noun) {
        return Units.count(count) + " " + noun + (count == 1 ? "" : "s");
    }
}
