package dev.heapglass.inspect;

import dev.heapglass.base.Refusal;
import dev.heapglass.retention.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The named snapshots. None is ever dropped or replaced unasked. */
public final class Snapshots {
    public static final int MAX_COUNT = 16;

    private final Map<String, Snapshot> byName = new LinkedHashMap<>();
    private int lastNumber;

    /** Sums up a graph, to be compared with a snapshot or kept as one. */
    public static Snapshot summarise(String name, KeptGraph graph) {
        return Snapshot.of(name, graph.analysis(), graph.classes(), graph.summary());
    }

    /** Returns {@code wanted}, or an unused name if that is null. Refuses now, before a walk, what {@link #add} would. */
    public synchronized String nameFor(@Nullable String wanted) {
        String name = wanted;
        while (name == null || (wanted == null && byName.containsKey(name))) {
            name = "s" + ++lastNumber;
        }
        requireRoom(name);
        return name;
    }

    public synchronized void add(Snapshot snapshot) {
        requireRoom(snapshot.name());
        byName.put(snapshot.name(), snapshot);
    }

    private void requireRoom(String name) {
        if (byName.containsKey(name)) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "there is already a snapshot named '" + name + "'; choose another name, or DELETE /snapshots/"
                            + name);
        } else if (byName.size() == MAX_COUNT) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "there are already " + MAX_COUNT
                            + " snapshots, which is the limit; remove one, as with DELETE /snapshots/"
                            + all().get(0).name());
        }
    }

    public synchronized Snapshot get(String name) {
        Snapshot snapshot = byName.get(name);
        if (snapshot == null) {
            String others = byName.isEmpty()
                    ? "take one with POST /snapshots?name=" + name
                    : "there are: " + String.join(", ", byName.keySet());
            throw new Refusal(Refusal.Kind.NOT_FOUND, "there is no snapshot named '" + name + "'; " + others);
        }
        return snapshot;
    }

    public synchronized void remove(String name) {
        byName.remove(get(name).name());
    }

    /** Oldest first. */
    public synchronized List<Snapshot> all() {
        return List.copyOf(byName.values());
    }
}
