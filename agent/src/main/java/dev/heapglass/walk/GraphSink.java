package dev.heapglass.walk;

import dev.heapglass.refs.Reachability;
import java.util.function.Supplier;

/**
 * Receives the objects and edges of a walk. Ids are dense, from 1, in the order in which objects are first reached; 0 is
 * the source of the roots. So the first edge into an object comes from a smaller id, and these edges form a tree.
 *
 * <p>Every object also holds its class. That edge is reported only from the first instances seen; for the rest it follows
 * from {@link WalkedClass}, and from the mirror's own call of {@link #object}.
 */
public interface GraphSink {
    /** Objects first reached from now on are held this way. Called while no other method runs. */
    void hold(Reachability hold);

    /**
     * A batch of edges; calls do not overlap. An edge is the first into its target when {@code to[i]} exceeds every id
     * before it, and then by exactly one. Each call precedes that of {@link #object} for the ids that it introduces.
     *
     * @param labels a field's offset (in the mirror for a static), an array index, or a negative {@link Link#label}
     */
    void edges(int count, int[] from, int[] labels, int[] to);

    /**
     * Describes an object, once, on any walker thread and concurrently with {@link #edges}. A walk that is cut short
     * leaves some ids without this call, and so do the agent's own objects. The sink may read the object, but must not
     * have it in its hands while it allocates or waits.
     */
    void object(int id, Supplier<Object> object, WalkedClass type, long bytes);
}
