package dev.heapglass.retention;

import static dev.heapglass.graph.Graph.ROOT;

import dev.heapglass.base.Progress;
import dev.heapglass.graph.Block;
import dev.heapglass.graph.Edges;
import dev.heapglass.graph.Graph;
import dev.heapglass.memory.Bits;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.NativeInts;
import dev.heapglass.memory.NativeRuns;
import dev.heapglass.refs.Reachability;
import dev.heapglass.walk.Link;

/**
 * The small part of a graph in which dominators and shortest paths are not obvious.
 *
 * <p>Most objects have one referrer, which is their dominator and their holder. The skeleton's nodes are the others: the
 * root, the shared objects, and those ancestors of shared objects, in the walk's tree, at which two ways to a shared object
 * part. Each edge into a node is moved up to the nearest node above its source. That loses nothing: an object that is
 * skipped either is no ancestor of the edge's target, and so cannot dominate it, or leads to that target alone.
 *
 * <p>The edge from an object to its class matters only if the class is not a root. All ancestors of such a class are
 * nodes, so these edges can be moved up too, and most then turn out to be duplicates.
 */
final class Skeleton {

    /** The origin of an edge that is the walk's first into its target. */
    static final int FIRST_EDGE = -1;

    /** Numbers the nodes, in the order of their objects' ids. It outlives the skeleton. */
    final Bits.Ranks nodeByObject;

    final NativeInts objectByNode;
    /** The edges that leave node n run from {@code starts[n]} up to {@code starts[n + 1]}. */
    final NativeInts starts;

    final NativeInts targets;
    /** For each edge, its way as {@link PathWeights} measures it, or -1 if no path should take it. */
    final NativeInts ways;
    /** {@link #FIRST_EDGE}, the index of an extra edge, or the complement of an instance that holds its class. */
    final NativeInts origins;

    private final Graph graph;
    private final Edges edges;
    private final Role[] roles;
    private final PathWeights measure;
    private final Progress progress;
    private final Bits roots;
    /** For each type, its mirror if that is not a root, or else 0. */
    private final int[] heldMirrors;

    private final NativeInts nodeAbove;
    private final NativeInts wayBelowNode;
    private final NativeInts classHolders;
    /** The extra edges that can change a dominator. */
    private final Bits counted;
    /** For each node, the node above it and the way from there: noted while both are in the cache. */
    private final NativeInts firstEdges;
    /** The nodes whose objects are a collection's storage. */
    private final Bits storage;

    /** {@code first} and {@code second} are columns with an element for each object, which this leaves dirty. */
    Skeleton(
            Graph graph,
            Role[] roles,
            Columns lasting,
            Columns scratch,
            NativeInts first,
            NativeInts second,
            Progress progress) {
        this.graph = graph;
        this.edges = graph.edges();
        this.roles = roles;
        measure = new PathWeights(graph, roles);
        this.progress = progress;
        nodeAbove = first;
        wayBelowNode = second;
        classHolders = scratch.empty();
        roots = new Bits(scratch, graph.size());
        edges.forEachFrom(ROOT, (from, label, to) -> roots.add(to));
        heldMirrors = new int[roles.length];
        counted = new Bits(scratch, edges.extraCount());

        Bits nodes = new Bits(scratch, graph.size());
        Bits leadsToNode = new Bits(scratch, graph.size());
        boolean classesAreHeld = addClassesWithAncestors(nodes);
        addSharedAndForks(nodes, leadsToNode, scratch);
        nodeByObject = nodes.rank(lasting);
        objectByNode = lasting.zeros(size());
        firstEdges = scratch.zeros(2L * size());
        storage = new Bits(scratch, size());
        locate(nodes, leadsToNode, classesAreHeld);

        starts = scratch.zeros(size() + 1L);
        long edgeCount = countEdges();
        targets = scratch.zeros(edgeCount);
        ways = scratch.zeros(edgeCount);
        origins = scratch.zeros(edgeCount);
        addEdges();
        firstEdges.close();
        classHolders.close();
    }

    int size() {
        return nodeByObject.size();
    }

    private boolean addClassesWithAncestors(Bits nodes) {
        boolean any = false;
        nodes.add(ROOT);
        for (int type = 0; type < heldMirrors.length; type++) {
            int mirror = graph.classes().mirrorOf(type);
            if (mirror != ROOT && !roots.has(mirror)) {
                heldMirrors[type] = mirror;
                any = true;
                for (int object = mirror; nodes.add(object); ) {
                    object = edges.parent(object);
                }
            }
        }
        return any;
    }

    private void addSharedAndForks(Bits nodes, Bits leadsToNode, Columns scratch) {
        Bits hasExit = new Bits(scratch, graph.size());
        Bits hasTwoExits = new Bits(scratch, graph.size());
        Bits aboveNode = new Bits(scratch, graph.size());
        for (int edge = 0; edge < edges.extraCount(); edge++) {
            int from = edges.extraFrom(edge);
            int to = edges.extraTo(edge);
            if (counts(from, edges.extraLabel(edge), to)) {
                counted.add(edge);
                nodes.add(to);
                leadsToNode.add(from);
                if (!hasExit.add(from)) {
                    hasTwoExits.add(from);
                }
            }
        }
        for (int object = ROOT; object >= 0; object = nodes.next(object + 1)) {
            leadsToNode.add(object);
        }
        progress.checkCancelled();
        for (int object = leadsToNode.previous(graph.size() - 1); object > ROOT; ) {
            int parent = edges.parent(object);
            leadsToNode.add(parent);
            if (!hasExit.add(parent)) {
                hasTwoExits.add(parent);
            }
            if (nodes.has(object) || aboveNode.has(object)) {
                aboveNode.add(parent);
                if (hasTwoExits.has(object)) {
                    nodes.add(object);
                }
            }
            object = leadsToNode.previous(object - 1);
        }
    }

    /**
     * Whether an edge other than the first can change its target's dominator. A reference does not hold a referent that
     * is held more strongly. An ordinary field does, however weakly its own object is held.
     */
    private boolean counts(int from, int label, int to) {
        return from != to
                && (from == ROOT || !roots.has(to))
                && (label != Link.REFERENT.label() || graph.hold(to).compareTo(Reachability.STACK) > 0);
    }

    /** Finds the node above each object that is the source of an edge, and how far above it is. */
    private void locate(Bits nodes, Bits leadsToNode, boolean classesAreHeld) {
        Block block = new Block(graph);
        int[] lastHolders = new int[heldMirrors.length];
        int start = 0;
        int end = 0;
        for (int object = 1; object < graph.size(); object++) {
            if (!classesAreHeld && (object = leadsToNode.next(object)) < 0) {
                return;
            }
            if (object >= end) {
                progress.checkCancelled();
                start = NativeRuns.startOf(object);
                end = start + block.load(start);
            }
            int type = block.types[object - start];
            locate(
                    object,
                    nodes.has(object),
                    block.parents[object - start],
                    block.labels[object - start],
                    roles[type].isStorage());
            int mirror = heldMirrors[type];
            if (mirror != ROOT && !sameWay(lastHolders[type], object) && counts(object, Link.CLASS.label(), mirror)) {
                lastHolders[type] = object;
                classHolders.add(object);
            }
        }
    }

    private void locate(int object, boolean isNode, int parent, int label, boolean isStorage) {
        int way = wayFrom(parent, label, isStorage);
        if (!isNode) {
            nodeAbove.set(object, nodeAbove.get(parent));
            wayBelowNode.set(object, way);
            return;
        }
        int node = nodeByObject.of(object);
        objectByNode.set(node, object);
        firstEdges.set(2 * node, nodeAbove.get(parent));
        firstEdges.set(2 * node + 1, way);
        nodeAbove.set(object, node);
        if (isStorage) {
            storage.add(node);
        }
    }

    private boolean sameWay(int earlier, int object) {
        return earlier != ROOT
                && nodeAbove.get(earlier) == nodeAbove.get(object)
                && graph.hold(earlier) == graph.hold(object);
    }

    /** The way from the node above {@code from} to the target of one of its edges. */
    private int wayFrom(int from, int label, boolean toStorage) {
        return measure.extend(wayBelowNode.get(from), from, label, toStorage);
    }

    /** Leaves in {@link #starts} where each node's edges end; {@link #add} counts down from there. */
    private long countEdges() {
        for (int holder = 0; holder < classHolders.size(); holder++) {
            countEdgeOf(nodeAbove.get(classHolders.get(holder)));
        }
        for (int edge = counted.next(0); edge >= 0; edge = counted.next(edge + 1)) {
            countEdgeOf(nodeAbove.get(edges.extraFrom(edge)));
        }
        for (int node = 1; node < size(); node++) {
            countEdgeOf(firstEdges.get(2 * node));
        }
        long count = 0;
        for (int node = 0; node <= size(); node++) {
            count += starts.get(node);
            starts.set(node, (int) count);
        }
        return count;
    }

    private void countEdgeOf(int node) {
        starts.set(node, starts.get(node) + 1);
    }

    private void addEdges() {
        for (int holder = 0; holder < classHolders.size(); holder++) {
            int instance = classHolders.get(holder);
            addLater(instance, Link.CLASS.label(), heldMirrors[graph.type(instance)], ~instance);
        }
        for (int edge = counted.next(0); edge >= 0; edge = counted.next(edge + 1)) {
            Analysis.tick(progress, edge);
            addLater(edges.extraFrom(edge), edges.extraLabel(edge), edges.extraTo(edge), edge);
        }
        for (int node = 1; node < size(); node++) {
            add(firstEdges.get(2 * node), node, firstEdges.get(2 * node + 1), FIRST_EDGE);
        }
    }

    /** Adds an edge that is not the first into its target. Paths shun it if it is weaker than that one. */
    private void addLater(int from, int label, int to, int origin) {
        int target = nodeByObject.of(to);
        Reachability held = graph.hold(to);
        boolean shunned =
                graph.hold(from).compareTo(held) > 0 || (label == Link.LOCAL.label() && held == Reachability.STRONG);
        add(nodeAbove.get(from), target, shunned ? -1 : wayFrom(from, label, storage.has(target)), origin);
    }

    private void add(int source, int target, int way, int origin) {
        int edge = starts.get(source) - 1;
        starts.set(source, edge);
        targets.set(edge, target);
        ways.set(edge, way);
        origins.set(edge, origin);
    }
}
