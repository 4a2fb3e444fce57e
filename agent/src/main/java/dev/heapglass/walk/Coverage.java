package dev.heapglass.walk;

import dev.heapglass.base.Units;
import dev.heapglass.hotspot.HeapFigure;
import dev.heapglass.walk.ThreadFrames.State;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * How much of the live heap a walk saw.
 *
 * @param stackOnlyBytes the part of {@code walkedBytes} that only frames hold
 * @param jvmBytes the best figure that the JVM has for its live bytes
 * @param unaccountedBytes by how much that figure exceeds {@code walkedBytes}
 * @param missing whether that is a real share of the heap, which a thread that we did not see may hold
 * @param publishing whether platform threads publish their locals
 * @param waitedMillis how long the walk waited for busy threads
 * @param virtualThreadsRead the virtual threads whose frames are current; they are not listed
 * @param virtualThreadsUnlisted those that were not seen, beyond the thousand that are listed
 */
public record Coverage(
        long walkedBytes,
        long stackOnlyBytes,
        long jvmBytes,
        HeapFigure.Source jvmSource,
        long jvmAgeMillis,
        long unaccountedBytes,
        boolean missing,
        boolean publishing,
        long waitedMillis,
        long virtualThreadsRead,
        long virtualThreadsUnlisted,
        List<ThreadFrames> threads) {
    private static final int NAMED_THREADS = 10;

    /** A sentence for the top of a reply, if a real share of the heap is missing. */
    public Optional<String> warning() {
        if (!missing) {
            return Optional.empty();
        }
        return Optional.of("about " + Units.bytes(unaccountedBytes) + " is unaccounted for: " + comparison()
                + ". Unless it was dropped since, it may be held by the frames of " + hidingThreads() + "."
                + (publishing ? "" : " Use stacks=true to see more of them."));
    }

    /** The comparison with the JVM's figure, in words. */
    public String verdict() {
        String start =
                Character.toUpperCase(comparison().charAt(0)) + comparison().substring(1) + ". ";
        if (unaccountedBytes == 0) {
            return start + "Nothing is unaccounted for.";
        } else if (missing) {
            return start + "About " + Units.bytes(unaccountedBytes) + " is unaccounted for.";
        } else if (!jvmSource.isLive()) {
            return start + "Up to " + Units.bytes(unaccountedBytes) + " is garbage or unseen.";
        }
        return start + "Up to " + Units.bytes(unaccountedBytes)
                + " was dropped since, is garbage that the GC left in place, or is unseen.";
    }

    private String comparison() {
        String figure = Units.bytes(jvmBytes);
        String ago = " " + Units.age(Duration.ofMillis(jvmAgeMillis)) + " ago";
        return "the walk reached " + Units.bytes(walkedBytes) + ", and "
                + switch (jvmSource) {
                    case FULL_GC -> "a full GC" + ago + " left " + figure;
                    case MARKING_CYCLE -> "a marking cycle" + ago + " found " + figure + " live";
                    case GC_CYCLE -> "a GC cycle" + ago + " left " + figure;
                    case YOUNG_GC -> "a young GC" + ago + " left " + figure + ", old garbage included";
                    case HEAP_IN_USE -> figure + " is in use now (0 s ago), garbage included";
                };
    }

    /** Unseen threads first: of a stale one, we know at least what it held earlier. */
    private String hidingThreads() {
        List<ThreadFrames> hiding = threads.stream()
                .filter(ThreadFrames::mayHideData)
                .sorted((a, b) -> b.frames().compareTo(a.frames()))
                .toList();
        return hiding.stream()
                        .limit(NAMED_THREADS)
                        .map(thread ->
                                '"' + thread.label() + (thread.frames() == State.STALE ? "\" (stale)" : "\" (unseen)"))
                        .collect(Collectors.joining(", "))
                + (hiding.size() > NAMED_THREADS
                        ? " or " + (hiding.size() - NAMED_THREADS) + " more threads that /roots lists"
                        : "");
    }
}
