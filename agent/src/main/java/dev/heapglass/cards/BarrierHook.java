package dev.heapglass.cards;

import dev.heapglass.hook.StoreHook;
import dev.heapglass.hotspot.AddressProbe;
import dev.heapglass.jdk.Raw;
import org.jspecify.annotations.Nullable;

/**
 * Turns the host's stores into addresses for the {@link Barrier}, on the storing thread. It uses no class that can be
 * rewritten to store a reference, so it never calls itself. It allocates once for a thread, for a site, and for a thread
 * after a GC.
 */
final class BarrierHook extends StoreHook {
    private final Barrier barrier;
    private final Sites sites;
    private final Mutators mutators;

    private BarrierHook(Barrier barrier, Sites sites, Mutators mutators) {
        this.barrier = barrier;
        this.sites = sites;
        this.mutators = mutators;
    }

    /** A hook whose classes are loaded and linked, so that no thread of the host's has to run our class loader. */
    static BarrierHook linked(Barrier barrier, Sites sites, Mutators mutators) {
        Sites trialSites = new Sites(0);
        Site.Method method = new Site.Method(null, "", null, "");
        int site = trialSites.add(Site.ofField(Site.Kind.PUTSTATIC, method, 0, "java/lang/Boolean", "TRUE"));
        BarrierHook trial = new BarrierHook(barrier.closedTwin(), trialSites, new Mutators(0));
        Object[] array = new Object[1];
        trial.onStaticField(array, site);
        trial.onField(array, array, site);
        trial.onElement(array, 0, array, site);
        trial.onCopy(array, 0, 1, site);
        return new BarrierHook(barrier, sites, mutators);
    }

    long failures() {
        return failures;
    }

    @Override
    protected void onField(Object holder, @Nullable Object value, int site) {
        Mutator thread = mutator(site);
        if (thread == null) {
            return;
        }
        if (value == null) {
            thread.nullValue++;
        } else if (!RunningHeap.PRECISE_FIELDS) {
            store(thread, holder, 0, value, site);
        } else {
            Site.Slot slot = slot(thread, site);
            if (slot == null) {
                thread.dropped++;
            } else {
                store(thread, holder, slot.offset(), value, site);
            }
        }
    }

    @Override
    protected void onStaticField(@Nullable Object value, int site) {
        Mutator thread = mutator(site);
        if (thread == null) {
            return;
        }
        if (value == null) {
            thread.nullValue++;
            return;
        }
        Site.Slot slot = slot(thread, site);
        Class<?> mirror = slot == null ? null : slot.declarer().get();
        if (slot == null || mirror == null) {
            thread.dropped++;
        } else {
            store(thread, mirror, RunningHeap.PRECISE_FIELDS ? slot.offset() : 0, value, site);
        }
    }

    @Override
    protected void onElement(Object array, int index, @Nullable Object value, int site) {
        Mutator thread = mutator(site);
        if (thread == null) {
            return;
        }
        if (value == null) {
            thread.nullValue++;
        } else if (store(thread, array, elementOffset(index), value, site)) {
            nameArray(array, site);
        }
    }

    @Override
    protected void onCopy(Object array, int from, int length, int site) {
        Mutator thread = mutator(site);
        if (thread == null) {
            return;
        }
        long start = thread.probe.addressOf(array);
        thread.probe.forget();
        long last = elementOffset(from + length - 1);
        if (barrier.copy(RunningHeap.INSTANCE, thread, start, elementOffset(from), last, Sites.index(site))) {
            nameArray(array, site);
        }
    }

    private @Nullable Mutator mutator(int site) {
        Mutator likely = mutators.likelyCurrent(Sites.recording(site));
        return likely != null && likely.collections == RunningHeap.INSTANCE.collections() ? likely : findMutator(site);
    }

    private @Nullable Mutator findMutator(int site) {
        if (!sites.owns(site)) {
            return null;
        }
        int collections = RunningHeap.INSTANCE.collections();
        Mutator thread = mutators.current(collections);
        if (thread != null && thread.collections != collections) {
            thread.probe = new AddressProbe();
            thread.collections = collections;
        }
        return thread;
    }

    private boolean store(Mutator thread, Object holder, long offset, Object value, int site) {
        AddressProbe probe = thread.probe;
        long start = probe.addressOf(holder);
        long address = probe.addressOf(value);
        probe.forget();
        return barrier.store(RunningHeap.INSTANCE, thread, start, offset, address, Sites.index(site));
    }

    private Site.@Nullable Slot slot(Mutator thread, int token) {
        Site site = sites.get(Sites.index(token));
        if (site == null) {
            return null;
        }
        // A security manager may run rewritten code while a site is resolved.
        if (site.slot == null && !thread.resolving) {
            thread.resolving = true;
            try {
                site.resolve();
            } finally {
                thread.resolving = false;
            }
        }
        return site.slot;
    }

    private void nameArray(Object array, int token) {
        Site site = sites.get(Sites.index(token));
        if (site != null && site.arrayType == null) {
            site.arrayType = array.getClass().getTypeName();
        }
    }

    private static long elementOffset(int index) {
        return Raw.ELEMENTS_OFFSET + (long) index * Raw.REFERENCE_BYTES;
    }
}
