package dev.heapglass.cards;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run of the log.
 *
 * @param lost how many events between the one asked for and the first one here had been overwritten
 * @param last the sequence number to resume after
 */
public record LogPage(List<Entry> entries, long lost, long last) {
    /** {@link CardLog.Event} says what {@code first} and {@code second} are. Only a dirtied card has a region and a source. */
    public record Entry(
            long sequence,
            CardLog.Event event,
            String thread,
            int first,
            int second,
            int region,
            CardReport.@Nullable Source source) {}
}
