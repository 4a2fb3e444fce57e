package dev.heapglass.retention;

import dev.heapglass.jdk.JdkClasses;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A pile of memory, judged.
 *
 * @param growthBytes what its holder has gained since a snapshot, direct memory included
 */
public record Suspect(Accumulation pile, Verdict verdict, OptionalLong growthBytes) {
    private static final long MEGABYTE = 1 << 20;
    private static final long MIN_LARGE_BYTES = 8 * MEGABYTE;

    /** From the strongest evidence of a leak to none. */
    public enum Verdict {
        /** It has gained a megabyte or more, and that is a tenth of its size or a hundredth of the heap. */
        GROWING,
        /** It has 8 MB or more, and that is a tenth of all memory. */
        LARGE,
        /** Neither. */
        ORDINARY
    }

    /** All piles of note, the most suspect first. */
    public static List<Suspect> find(Analysis analysis, @Nullable Snapshot earlier) {
        Places places = analysis.places();
        long total = places.heldBytes(Places.TOP) + places.heldDirectBytes(Places.TOP);
        HolderTree now = earlier == null ? null : HolderTree.of(analysis);
        return Accumulations.find(analysis, Math.max(MEGABYTE / 2, total / 1000)).stream()
                .map(pile -> {
                    OptionalLong growth = now == null || earlier == null
                            ? OptionalLong.empty()
                            : OptionalLong.of(now.bytesOf(pile.holder())
                                    - earlier.holders().bytesOf(pile.holder()));
                    return new Suspect(pile, judge(analysis, pile, growth.orElse(0), total), growth);
                })
                .sorted(Comparator.comparing(Suspect::verdict).thenComparingLong(suspect -> -suspect.evidenceBytes()))
                .toList();
    }

    private static Verdict judge(Analysis analysis, Accumulation pile, long growth, long total) {
        // A holder can have more than this pile, and the rest may be what grew.
        long grown = Math.min(growth, pile.allBytes());
        if (grown >= MEGABYTE
                && grown >= Math.min(pile.allBytes() / 10, total / 100)
                && growth <= 2 * pile.allBytes()) {
            return Verdict.GROWING;
        }
        boolean large = pile.allBytes() >= Math.max(MIN_LARGE_BYTES, total / 10);
        return large && !isJarIndex(analysis, pile) ? Verdict.LARGE : Verdict.ORDINARY;
    }

    /** The JDK keeps the directory of each open jar in the heap. With a long class path, that is much of an idle heap. */
    private static boolean isJarIndex(Analysis analysis, Accumulation pile) {
        return analysis.holders().pathTo(pile.bulkPlace()).steps().stream()
                .anyMatch(step -> step.className().equals(JdkClasses.JAR_INDEX));
    }

    private long evidenceBytes() {
        return verdict == Verdict.GROWING ? growthBytes.orElse(0) : pile.allBytes();
    }
}
