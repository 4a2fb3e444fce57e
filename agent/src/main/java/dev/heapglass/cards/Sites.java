package dev.heapglass.cards;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The sites of one recording, about 70 bytes each. Rewritten code carries a site's token: the recording's number, then
 * the site's index. Reading takes no lock.
 */
public final class Sites {
    private static final int INDEX_BITS = 20;
    public static final int MAX_SITES = 1 << INDEX_BITS;

    private final int firstToken;
    private volatile @Nullable Site[] sites = new Site[256];
    private int size;

    public Sites(int recording) {
        firstToken = recording << INDEX_BITS;
    }

    /**
     * Returns the site's token.
     *
     * @throws IllegalStateException if there are too many
     */
    public synchronized int add(Site site) {
        if (size == MAX_SITES) {
            throw new IllegalStateException(
                    "the recording has its limit of " + MAX_SITES + " stores; name fewer packages");
        }
        @Nullable Site[] grown = size < sites.length ? sites : Arrays.copyOf(sites, 2 * size);
        grown[size] = site;
        sites = grown;
        return firstToken + size++;
    }

    /** False for the token of an earlier recording, which a method that has run ever since still carries. */
    public boolean owns(int token) {
        return recording(token) == recording();
    }

    /** The low 12 bits of this recording's number. */
    int recording() {
        return recording(firstToken);
    }

    static int recording(int token) {
        return token >>> INDEX_BITS;
    }

    static int index(int token) {
        return token & (MAX_SITES - 1);
    }

    /** Null once forgotten. */
    @Nullable
    Site get(int index) {
        @Nullable Site[] all = sites;
        return index < all.length ? all[index] : null;
    }

    /** Tells {@code action} of each site's method. */
    public void forEachMethod(Consumer<Site.Method> action) {
        for (Site site : sites) {
            if (site != null) {
                action.accept(site.method);
            }
        }
    }

    /** Forgets the sites at the other indexes. */
    synchronized void retain(IntPredicate wanted) {
        for (int index = 0; index < size; index++) {
            if (!wanted.test(index)) {
                sites[index] = null;
            }
        }
    }
}
