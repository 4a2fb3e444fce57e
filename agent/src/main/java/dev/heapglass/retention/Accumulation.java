package dev.heapglass.retention;

/**
 * A place at which memory piles up.
 *
 * @param holder the thing to fix, as {@link HolderPaths#holderName} gives it
 * @param bytes on the heap, without what is only softly held
 * @param itemPlace the place of the things that pile up: the commonest elements, or {@code place} itself
 * @param items how many of them there are
 * @param bulkPlace the deepest place that has most of the bytes
 */
public record Accumulation(
        Kind kind, String holder, long bytes, long directBytes, int place, int itemPlace, long items, int bulkPlace) {

    /** What piles up. */
    public enum Kind {
        /** Elements of a collection or an array, or the links of a chain. */
        COLLECTION,
        THREAD_LOCAL,
        /** Loaders that define the same classes. */
        CLASS_LOADERS,
        FINALIZER_BACKLOG,
        DIRECT_BUFFERS,
        /** Objects that are large themselves, or one for each of many threads. */
        OBJECTS
    }

    /** On the heap and in direct buffers. */
    public long allBytes() {
        return bytes + directBytes;
    }

    /** Both as one, described by the larger. */
    Accumulation merge(Accumulation other) {
        Accumulation larger = allBytes() >= other.allBytes() ? this : other;
        return new Accumulation(
                larger.kind,
                holder,
                bytes + other.bytes,
                directBytes + other.directBytes,
                larger.place,
                larger.itemPlace,
                kind == Kind.FINALIZER_BACKLOG ? items + other.items : larger.items,
                larger.bulkPlace);
    }
}
