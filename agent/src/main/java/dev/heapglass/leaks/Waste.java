package dev.heapglass.leaks;

import dev.heapglass.graph.Graph;
import dev.heapglass.graph.Probe;
import dev.heapglass.jdk.Contents;
import dev.heapglass.jdk.Feature;
import dev.heapglass.jdk.Slack;
import dev.heapglass.retention.Analysis;
import dev.heapglass.retention.MergedPaths;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Memory that is live but need not be. {@code arrays} leaves out those of strings. */
public record Waste(Duplicates strings, Duplicates arrays, MergedPaths slack) {
    private enum Content implements Probe {
        STRING,
        ARRAY;

        @Override
        public boolean appliesTo(Class<?> type) {
            return this == STRING
                    ? type == String.class
                    : type.isArray() && type.getComponentType().isPrimitive();
        }

        @Override
        public long read(Object object) {
            return Contents.hash(object);
        }
    }

    private record SlackProbe(Slack slack) implements Probe {
        static final List<SlackProbe> ALL =
                Slack.all().stream().map(SlackProbe::new).toList();

        @Override
        public boolean appliesTo(Class<?> type) {
            return slack.appliesTo(type);
        }

        @Override
        public long read(Object collection) {
            long bytes = slack.bytesIn(collection);
            return bytes > 0 ? bytes : NOTHING;
        }
    }

    /** What a graph must be built with: 12 bytes for each string, primitive array and collection with slack. */
    public static Set<Probe> probes() {
        Feature.WASTE.require();
        Feature.CHANGING_COLLECTIONS.require();
        return Stream.<Probe>concat(Stream.of(Content.values()), SlackProbe.ALL.stream())
                .collect(Collectors.toUnmodifiableSet());
    }

    public static Waste of(Analysis analysis, int top) {
        Graph graph = analysis.graph();
        boolean[] isString = graph.classes().extending(String.class);
        return new Waste(
                Duplicates.of(analysis, graph.notes(Content.STRING), string -> true, top),
                Duplicates.of(
                        analysis,
                        graph.notes(Content.ARRAY),
                        array -> !isString[graph.type(analysis.paths().holder(array))],
                        top),
                MergedPaths.ofNotes(analysis, SlackProbe.ALL, top));
    }
}
