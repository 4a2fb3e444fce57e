package dev.heapglass.cards;

import dev.heapglass.hotspot.Generations.Space;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the simulation saw in one stretch of time. Holds no object of the host's.
 *
 * @param collections the real pauses that cleaned the table
 * @param sites those that enqueued cards, most first
 * @param fields the same cards by what was stored to, most first
 * @param regions in order; those that are in use or had cards enqueued, and of over {@link #MAX_REGIONS} the busiest
 */
public record CardReport(
        long millis,
        Geometry geometry,
        Zones zones,
        Totals totals,
        int collections,
        List<SiteCards> sites,
        List<FieldCards> fields,
        List<RegionCards> regions) {
    public static final int MAX_REGIONS = 2048;

    /** With {@code preciseFields}, a field store marks the field's card and not that of its object's start. */
    public record Geometry(long regionBytes, int regions, int cardBytes, boolean preciseFields) {}

    /**
     * A store in the source.
     *
     * @param line 0 if unknown
     * @param field as {@code com.acme.Order.items}; for arrays, as {@code java.lang.Object[] in com.acme.Cache}
     */
    public record Source(
            String className, String method, @Nullable String file, int line, Site.Kind kind, String field) {
        static Source of(Site site) {
            Site.Method method = site.method;
            return new Source(method.className(), method.name(), method.file(), site.line, site.kind, site.target());
        }

        /** As a stack trace prints it. */
        public String frame() {
            return className + "." + method + "(" + (file == null ? "Unknown Source" : file)
                    + (file == null || line == 0 ? "" : ":" + line) + ")";
        }
    }

    public record SiteCards(Source source, long enqueued) {}

    public record FieldCards(String field, long enqueued) {}

    /** The kind is what the region was at the end of the stretch. */
    public record RegionCards(int index, Space kind, long enqueued) {}
}
