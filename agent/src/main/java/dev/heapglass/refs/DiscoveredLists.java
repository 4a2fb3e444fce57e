package dev.heapglass.refs;

import dev.heapglass.handles.HandleStore;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** References whose referents have not been traced: HotSpot's list for each kind, and two of our own. */
final class DiscoveredLists {
    /** Soft references that the policy keeps. HotSpot traces them at once; we wait, to learn what only they hold. */
    final ReferenceList keptSoft;

    /** Final references whose objects already wait for the finalizer thread, put off for the same reason. */
    final ReferenceList backlog;

    private final Map<Kind, ReferenceList> byKind = new EnumMap<>(Kind.class);

    DiscoveredLists(HandleStore store) {
        keptSoft = new ReferenceList(store);
        backlog = new ReferenceList(store);
        for (Kind kind : Kind.values()) {
            byKind.put(kind, new ReferenceList(store));
        }
    }

    ReferenceList of(Kind kind) {
        return Objects.requireNonNull(byKind.get(kind));
    }

    void moveTo(DiscoveredLists other) {
        keptSoft.moveTo(other.keptSoft);
        backlog.moveTo(other.backlog);
        byKind.forEach((kind, list) -> list.moveTo(other.of(kind)));
    }
}
