package dev.heapglass.retention;

import static dev.heapglass.retention.Places.TOP;

import dev.heapglass.graph.Classes;
import dev.heapglass.graph.Graph;
import dev.heapglass.jdk.CollectionParts;
import dev.heapglass.jdk.DeclaredField;
import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.memory.Columns;
import dev.heapglass.memory.HashIndex;
import dev.heapglass.walk.RootKind;
import dev.heapglass.walk.WalkedClass;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The rules that decide an object's place from its holder's. */
final class Folding {
    /** Keeps the fields of a collection's nodes apart from the collection's own. */
    private static final int INSIDE = 1 << 30;

    private final Graph graph;
    private final Classes classes;
    private final Role[] roles;
    private final Names names;
    private final Places places;
    private final HashIndex placesByStep;
    private final int maxDepth;
    private final int[] keyByType;
    private final int entryType;
    private final Map<String, Integer> keyByName = new HashMap<>();
    /** The keys that stand for several classes. These may differ in layout, so their fields are compared by name. */
    private final Set<Integer> sharedKeys = new HashSet<>();

    private final Map<Integer, Integer> keyByMirror = new HashMap<>();

    Folding(Graph graph, Role[] roles, Names names, Places places, int maxDepth, Columns scratch) {
        this.graph = graph;
        this.classes = graph.classes();
        this.roles = roles;
        this.names = names;
        this.places = places;
        this.maxDepth = maxDepth;
        placesByStep = new HashIndex(scratch);
        keyByType = new int[classes.typeCount()];
        int entry = -1;
        for (int type = 0; type < keyByType.length; type++) {
            WalkedClass walked = classes.get(type);
            keyByType[type] = classKey(mergedName(walked), type);
            entry = walked.name().equals(CollectionParts.THREAD_LOCAL_ENTRY) ? type : entry;
        }
        entryType = entry;
        keyByName.clear();
        for (int mirror : classes.mirrors()) {
            Class<?> type = classes.mirroredBy(mirror);
            if (type != null && !JdkClasses.isPermanent(type.getClassLoader())) {
                keyByMirror.put(mirror, classKey(JdkClasses.withoutAddress(type.getName()), ~mirror));
            }
        }
        keyByName.clear();
    }

    /** The name under which a class shares places with others. Lambdas that are loaded again and again are alike. */
    static String mergedName(WalkedClass type) {
        return type.isPermanent() ? type.name() : JdkClasses.withoutAddress(type.name());
    }

    private int classKey(String name, int own) {
        Integer earlier = keyByName.putIfAbsent(name, own);
        if (earlier == null) {
            return own;
        }
        sharedKeys.add(earlier);
        return earlier;
    }

    /** Whether the place depends only on the holder's place and type, the label, and the object's type. */
    boolean goesByType(int holderType, int type) {
        return holderType != entryType
                && roles[holderType] != Role.MIRROR
                && roles[type] != Role.MIRROR
                && roles[type] != Role.THREAD;
    }

    /** The place for {@code object}, which is made if need be. */
    int placeOf(int holder, int label, int object) {
        int holderPlace = places.of(holder);
        int classKey = classKey(label, object);
        if (holderPlace != TOP && places.via(holderPlace) == Via.DEEPER) {
            return child(places.parent(holderPlace), Via.DEEPER, 0, classKey, object);
        }
        if (graph.type(holder) == graph.type(object)
                && graph.classOf(object).name().equals(JdkClasses.FINALIZER)) {
            // Three fields link these, and which of them is the shortest way means nothing.
            places.markRepeating(holderPlace);
            return holderPlace;
        }
        boolean inside = holderPlace != TOP && places.via(holderPlace) == Via.INTERNAL;
        int owner = inside ? places.parent(holderPlace) : holderPlace;
        Via via = inside || roles[graph.type(holder)] == Role.COLLECTION
                ? viaCollection(owner, holder, label, object)
                : names.via(holder, label);
        int edgeKey = switch (via) {
            case FIELD, STATIC_FIELD -> fieldKey(holder, label) ^ (inside ? INSIDE : 0);
            case THREAD_LOCAL -> names.threadLocalName(holder).hashCode();
            case ROOT -> label;
            default -> 0;
        };
        if (via == Via.FIELD && mayRecur(holder, object)) {
            for (int earlier = owner; earlier != TOP; earlier = places.parent(earlier)) {
                if (places.hasStep(earlier, via, edgeKey, classKey)
                        && places.classKey(places.parent(earlier)) == places.classKey(owner)) {
                    places.markRepeating(earlier);
                    return earlier;
                }
            }
        }
        return places.depth(owner) < maxDepth || via == Via.INTERNAL
                ? child(owner, via, edgeKey, classKey, object)
                : child(owner, Via.DEEPER, 0, classKey, object);
    }

    /** To meet a general container twice, such as a list in an {@code Optional}, is no sign of recursion. */
    private boolean mayRecur(int holder, int object) {
        int type = graph.type(object);
        boolean general = roles[type] == Role.COLLECTION || roles[type].isArray();
        return !general || !graph.classOf(holder).isJdk() || graph.type(holder) == type;
    }

    private int classKey(int label, int object) {
        int type = graph.type(object);
        if (roles[type] == Role.MIRROR) {
            return keyByMirror.getOrDefault(object, ~object);
        }
        String thread = label == RootKind.THREAD.label() ? graph.threadName(object) : null;
        return thread == null
                ? keyByType[type]
                : keyByName.computeIfAbsent(keyByType[type] + " " + Names.threadPattern(thread), unused -> ~object);
    }

    private int fieldKey(int holder, int offset) {
        return sharedKeys.contains(classKey(0, holder)) || roles[graph.type(holder)] == Role.NODE
                ? JdkClasses.withoutAddress(names.fieldName(holder, offset)).hashCode()
                : offset;
    }

    /** The kind of an edge that leaves a collection or one of its parts. */
    private Via viaCollection(int owner, int holder, int label, int object) {
        Role holderRole = roles[graph.type(holder)];
        Role role = roles[graph.type(object)];
        if (holderRole.isArray() && label >= 0) {
            return holderRole == Role.NODE_ARRAY ? Via.INTERNAL : Via.ELEMENT;
        }
        DeclaredField field = names.field(holder, label);
        boolean isEntry = graph.type(holder) == entryType;
        if (field == null || !field.inJdk()) {
            return names.via(holder, label);
        }
        if (!field.descriptor().equals("Ljava/lang/Object;")) {
            return role.isStorage() || role == Role.COLLECTION ? Via.INTERNAL : Via.FIELD;
        }
        return switch (CollectionParts.contentOf(field)) {
            case KEY -> isMap(owner) ? Via.KEY : Via.ELEMENT;
            case VALUE -> isEntry ? Via.THREAD_LOCAL : Via.VALUE;
            case ELEMENT -> Via.ELEMENT;
            case OTHER -> Via.FIELD;
        };
    }

    /** A set keeps its elements as the keys of a map. */
    private boolean isMap(int place) {
        Class<?> type = classes.classOf(graph.type(places.firstObject(place)));
        return type == null || Map.class.isAssignableFrom(type);
    }

    private int child(int parent, Via via, int edgeKey, int classKey, int object) {
        int hash = ((parent * 0x01000193 + edgeKey) * 0x2545F491 + classKey) * 31
                + via.name().hashCode();
        int place = placesByStep.find(
                hash, found -> places.parent(found) == parent && places.hasStep(found, via, edgeKey, classKey));
        if (place == 0) {
            place = places.add(parent, via, edgeKey, classKey, object);
            placesByStep.add(hash, place);
        }
        return place;
    }
}
