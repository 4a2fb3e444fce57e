package dev.heapglass.cards;

/**
 * What became of the stores. An {@code arraycopy} counts as one store for each card that it covers.
 *
 * @param dropped stores that the simulation could not follow to the end, nearly always because it had fallen behind
 */
public record Totals(long sameRegion, long nullValue, long youngCard, long alreadyDirty, long enqueued, long dropped) {
    public static final Totals NONE = new Totals(0, 0, 0, 0, 0, 0);

    public long stores() {
        return sameRegion + nullValue + youngCard + alreadyDirty + enqueued + dropped;
    }

    public Totals plus(Totals other) {
        return plus(other, 1);
    }

    Totals minus(Totals other) {
        return plus(other, -1);
    }

    private Totals plus(Totals other, int sign) {
        return new Totals(
                sameRegion + sign * other.sameRegion,
                nullValue + sign * other.nullValue,
                youngCard + sign * other.youngCard,
                alreadyDirty + sign * other.alreadyDirty,
                enqueued + sign * other.enqueued,
                dropped + sign * other.dropped);
    }
}
