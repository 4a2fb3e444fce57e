package dev.heapglass.leaks;

import static dev.heapglass.graph.Graph.ROOT;

import dev.heapglass.graph.Classes;
import dev.heapglass.graph.Graph;
import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.jdk.JdkField;
import dev.heapglass.memory.Columns;
import dev.heapglass.retention.Analysis;
import dev.heapglass.retention.Dominators;
import dev.heapglass.walk.ClassTotal;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The class loaders of a graph. A loader's realm is itself, its classes and their instances: it lives as long as any of
 * these does. The permanent loaders have none.
 */
public final class Loaders {
    /** Its entries in two maps. */
    private static final long BYTES_PER_CLASS = 128;

    private final long loaderOfClassOffset = JdkField.LOADER_OF_CLASS.offset();
    private final long parentOffset = JdkField.LOADER_PARENT.offset();

    private final Analysis analysis;
    private final Graph graph;
    private final boolean[] isLoader;
    private final boolean[] isMirror;
    private final Loader bootstrap = new Loader(ROOT, "bootstrap", true);
    private final Map<Integer, Loader> byObject = new LinkedHashMap<>(Map.of(ROOT, bootstrap));
    private final Map<Integer, Loader> byMirror = new HashMap<>();
    private final Map<String, Integer> copiesByName = new HashMap<>();
    private final int[] realmByType;

    public Loaders(Analysis analysis, List<ClassTotal> totals) {
        this.analysis = analysis;
        graph = analysis.graph();
        graph.reserveHeap(graph.classes().mirrors().size() * BYTES_PER_CLASS);
        isLoader = graph.classes().extending(ClassLoader.class);
        isMirror = graph.classes().extending(Class.class);
        realmByType = new int[isLoader.length];
        findLoaders();
        countClasses();
        countInstances(totals);
        if (byObject.values().stream().anyMatch(loader -> !loader.permanent)) {
            sumBytes();
        }
    }

    public Collection<Loader> all() {
        return byObject.values();
    }

    /** The names that several loaders have defined, each with the number of these loaders. */
    public Map<String, Integer> duplicates() {
        return copiesByName;
    }

    /** The largest of the loaders that can die, with their pins. To be called once. */
    public List<Loader> largestWithPins(int top) {
        List<Loader> largest = byObject.values().stream()
                .filter(loader -> !loader.permanent)
                .sorted(Comparator.comparingLong(Loader::bytes).reversed())
                .limit(top)
                .toList();
        for (int from = 0; from < largest.size(); from += Pins.BATCH) {
            new Pins(analysis, this, largest.subList(from, Math.min(largest.size(), from + Pins.BATCH))).find();
        }
        return largest;
    }

    /** The loader in whose realm the instances of {@code type} are, or 0. */
    int realmOfType(int type) {
        return realmByType[type];
    }

    /** Whether the objects of {@code type} are loaders or classes, and so have a realm apart from that of their type. */
    boolean hasOwnRealm(int type) {
        return isLoader[type] || isMirror[type];
    }

    /** The realm of a loader or class, or 0. */
    int ownRealm(int object) {
        Loader loader = (isLoader[graph.type(object)] ? byObject : byMirror).get(object);
        return loader == null || loader.permanent ? 0 : loader.object;
    }

    private void findLoaders() {
        graph.forEachInstance(isLoader, object -> {
            String className = graph.classOf(object).name();
            String permanentName = JdkClasses.permanentNameOfLoaderClass(className);
            // The bootstrap loader has an object that finds its resources, and defines nothing.
            if (!bootstrap.name.equals(permanentName)) {
                Loader loader = new Loader(object, className, permanentName != null);
                loader.name = Objects.requireNonNullElse(permanentName, className);
                byObject.put(object, loader);
            }
        });
        graph.edges().forEach((from, label, to) -> {
            if (label == loaderOfClassOffset && isMirror[graph.type(from)]) {
                byMirror.put(from, byObject.getOrDefault(to, bootstrap));
            } else if (label == parentOffset && isLoader[graph.type(from)] && byObject.containsKey(to)) {
                byObject.getOrDefault(from, bootstrap).parent = to;
            }
        });
    }

    private void countClasses() {
        Classes classes = graph.classes();
        for (int mirror : classes.mirrors()) {
            Class<?> type = classes.mirroredBy(mirror);
            if (type != null && !type.isArray() && !type.isPrimitive()) {
                Loader loader = byMirror.getOrDefault(mirror, bootstrap);
                loader.classes++;

                copiesByName.merge(type.getName(), 1, Integer::sum);
            }
        }
        copiesByName.values().removeIf(copies -> copies == 1);
        for (int mirror : classes.mirrors()) {
            if (copiesByName.containsKey(analysis.names().mirrorName(mirror))) {
                byMirror.getOrDefault(mirror, bootstrap).duplicateClasses++;
            }
        }
    }

    private void countInstances(List<ClassTotal> totals) {
        Map<Integer, Long> instancesByIndex = new HashMap<>();
        totals.forEach(total -> instancesByIndex.put(total.type().index(), total.instances()));
        Classes classes = graph.classes();
        for (int type = 1; type < classes.typeCount(); type++) {
            Loader loader = byMirror.getOrDefault(classes.mirrorOf(type), bootstrap);
            loader.instances += instancesByIndex.getOrDefault(classes.get(type).index(), 0L);
            if (!loader.permanent) {
                loader.name = classes.get(type).loader();
                realmByType[type] = loader.object;
            }
        }
    }

    /** What an object of a realm retains counts for that realm, and no longer for the nearest one that dominates it. */
    private void sumBytes() {
        Dominators dominators = analysis.dominators();
        boolean[] mayHaveRealm = new boolean[realmByType.length];
        for (int type = 0; type < mayHaveRealm.length; type++) {
            mayHaveRealm[type] = realmByType[type] != 0 || hasOwnRealm(type);
        }
        try (Columns scratch = graph.newColumns()) {
            AlongPaths nearestRealm = new AlongPaths(
                    graph, scratch, dominators::of, (above, object) -> realmOf(object) != 0 ? realmOf(object) : above);
            graph.forEachInstance(mayHaveRealm, object -> {
                int realm = realmOf(object);
                int above = realm == 0 ? 0 : nearestRealm.of(dominators.of(object));
                if (realm != above) {
                    addBytes(realm, dominators.retainedBytes(object));
                    addBytes(above, -dominators.retainedBytes(object));
                }
            });
        }
    }

    private int realmOf(int object) {
        int type = graph.type(object);
        return hasOwnRealm(type) ? ownRealm(object) : realmByType[type];
    }

    private void addBytes(int realm, long bytes) {
        if (realm != 0) {
            Objects.requireNonNull(byObject.get(realm)).bytes += bytes;
        }
    }
}
