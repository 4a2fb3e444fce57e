package dev.heapglass.retention;

import dev.heapglass.graph.Graph;
import dev.heapglass.walk.Link;

/**
 * Measures ways through a graph. A way is an int that is not negative: 8 bits of weight, which is about the number of steps
 * that a printed path takes, below a signature. That is a sum of hashes of names and offsets, so it is the same in every
 * walk. Ties between paths are broken by it: otherwise memory would seem to move between holders from graph to graph.
 */
final class PathWeights {
    static final int MAX_WEIGHT = 255;

    private final Graph graph;
    private final Role[] roles;
    private final int[] hashByType;

    PathWeights(Graph graph, Role[] roles) {
        this.graph = graph;
        this.roles = roles;
        hashByType = new int[roles.length];
        for (int type = 0; type < roles.length; type++) {
            hashByType[type] = graph.classes().get(type).name().hashCode();
        }
    }

    static int weight(int way) {
        return way & MAX_WEIGHT;
    }

    static int signature(int way) {
        return way & ~MAX_WEIGHT;
    }

    /** The sum of two signatures. */
    static int sum(int first, int second) {
        return (first + second) & Integer.MAX_VALUE;
    }

    /** {@code way}, which ends at {@code from}, with one more edge. */
    int extend(int way, int from, int label, boolean toStorage) {
        int type = graph.type(from);
        Role role = roles[type];
        if (label >= 0 && toStorage && role.isStorage()) {
            return way;
        }
        int step;
        if (label >= 0) {
            step = toStorage && role == Role.COLLECTION ? 0 : 1;
        } else {
            // A reader would rather see a few fields than a way through a class, and any number than a reference.
            step = label == Link.REFERENT.label() ? MAX_WEIGHT : label == Link.CLASS.label() ? 3 : 1;
        }
        int source = role == Role.MIRROR || role == Role.THREAD ? nameHash(from) : hashByType[type];
        int hash = (source * 31 + (role.isArray() ? 0 : label)) * 0x9E3779B1;
        return sum(signature(way), signature(hash ^ hash << 13)) | Math.min(MAX_WEIGHT, weight(way) + step);
    }

    private int nameHash(int object) {
        Class<?> type = graph.classes().mirroredBy(object);
        return String.valueOf(type != null ? type.getName() : graph.threadName(object))
                .hashCode();
    }
}
