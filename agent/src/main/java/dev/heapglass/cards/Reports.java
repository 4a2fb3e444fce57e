package dev.heapglass.cards;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import dev.heapglass.cards.CardReport.FieldCards;
import dev.heapglass.cards.CardReport.RegionCards;
import dev.heapglass.cards.CardReport.SiteCards;
import dev.heapglass.cards.CardReport.Source;
import dev.heapglass.hotspot.Generations.Space;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Turns the model's counters into rows. It works on copies, so that it does not hold up the model. */
final class Reports {
    private Reports() {}

    static CardReport between(Simulation.Mark from, Simulation.Mark to, Heap heap, Zones zones, Sites sites) {
        // A line's sites are merged, and so are those of one class in several loaders.
        Map<Source, Long> bySource = new HashMap<>();
        Map<String, Long> byField = new HashMap<>();
        for (int index = 0; index < to.cardsBySite.length; index++) {
            long cards = to.cardsBySite[index] - (index < from.cardsBySite.length ? from.cardsBySite[index] : 0);
            Site site = sites.get(index);
            if (cards > 0 && site != null) {
                Source source = Source.of(site);
                bySource.merge(source, cards, Long::sum);
                byField.merge(source.field(), cards, Long::sum);
            }
        }
        return new CardReport(
                TimeUnit.NANOSECONDS.toMillis(to.nanos - from.nanos),
                new CardReport.Geometry(
                        1L << heap.regionShift(),
                        heap.regionCount(),
                        1 << heap.cardShift(),
                        RunningHeap.PRECISE_FIELDS),
                zones,
                to.totals.minus(from.totals),
                to.collections - from.collections,
                bySource.entrySet().stream()
                        .map(entry -> new SiteCards(entry.getKey(), entry.getValue()))
                        .sorted(comparingLong(SiteCards::enqueued)
                                .reversed()
                                .thenComparing(row -> row.source().frame())
                                .thenComparing(row -> row.source().field()))
                        .toList(),
                byField.entrySet().stream()
                        .map(entry -> new FieldCards(entry.getKey(), entry.getValue()))
                        .sorted(comparingLong(FieldCards::enqueued).reversed().thenComparing(FieldCards::field))
                        .toList(),
                regions(from, to));
    }

    private static List<RegionCards> regions(Simulation.Mark from, Simulation.Mark to) {
        List<RegionCards> regions = new ArrayList<>();
        for (int index = 0; index < to.kinds.length; index++) {
            long cards = to.cardsByRegion[index] - from.cardsByRegion[index];
            if (cards > 0 || to.kinds[index] != Space.FREE) {
                regions.add(new RegionCards(index, to.kinds[index], cards));
            }
        }
        return regions.stream()
                .sorted(comparingLong(RegionCards::enqueued).reversed())
                .limit(CardReport.MAX_REGIONS)
                .sorted(comparingInt(RegionCards::index))
                .toList();
    }
}
