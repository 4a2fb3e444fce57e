package dev.heapglass.hotspot;

import static dev.heapglass.jdk.Raw.UNSAFE;

import dev.heapglass.base.HeapChanged;
import dev.heapglass.jdk.Feature;
import dev.heapglass.jdk.JdkField;
import dev.heapglass.jdk.Raw;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reads the array in which a constant pool keeps its string literals, call sites and method handles: {@code InstanceKlass
 * > ConstantPool > ConstantPoolCache > handle > Object[]}.
 *
 * <p>Redefinition gives a class a new pool and frees the old one at a later safepoint. The read is safe all the same:
 *
 * <ul>
 *   <li>Each pointer is followed only after the class is seen still to have the pool, and the redefinition count, that it
 *       had before the pointer was read. So it was a true pointer.
 *   <li>What it points to stays mapped even if it is freed next: freed metadata goes to its loader's free list, and the
 *       caller keeps the loader alive.
 *   <li>A handle is a slot in the loader's list, which only grows. The slot is nulled when its pool is freed, and is never
 *       used again.
 *   <li>Linking publishes the cache with plain stores, and frees it again if it runs out of memory. So a class is read only
 *       once it is linked, or if its cache comes from the CDS archive.
 * </ul>
 */
final class ResolvedReferences {

    private static final int SHENANDOAH_WAITS = 2000;

    private final long redefinitionsOffset = JdkField.REDEFINITIONS.offset();
    private final long stateOffset;
    private final int linked;
    private final AddressRange archive;
    private final long poolOffset;
    private final long cacheOffset;
    private final long handleOffset;
    private final @Nullable CollectionSet shenandoah;

    /** Null if {@link Feature#CONSTANT_POOLS} is off. */
    static @Nullable ResolvedReferences read(VmTables tables) {
        try {
            return Feature.CONSTANT_POOLS.isOn() ? new ResolvedReferences(tables) : null;
        } catch (VmTables.Mismatch mismatch) {
            Feature.CONSTANT_POOLS.switchOff(String.valueOf(mismatch.getMessage()));
            return null;
        }
    }

    private ResolvedReferences(VmTables tables) {
        stateOffset = tables.offset("InstanceKlass::_init_state", "u1|InstanceKlass::ClassState");
        linked = tables.constant("InstanceKlass::linked");
        archive = new AddressRange(
                tables.staticLong("MetaspaceObj::_shared_metaspace_base|MetaspaceObj::_aot_metaspace_base", "void*"),
                tables.staticLong("MetaspaceObj::_shared_metaspace_top|MetaspaceObj::_aot_metaspace_top", "void*"));
        poolOffset = tables.offset("InstanceKlass::_constants", "ConstantPool*");
        cacheOffset = tables.offset("ConstantPool::_cache", "ConstantPoolCache*");
        handleOffset = tables.offset("ConstantPoolCache::_resolved_references", "OopHandle")
                + tables.offset("OopHandle::_obj", "oop*");
        shenandoah = Collector.running() == Collector.SHENANDOAH ? new CollectionSet(tables) : null;
    }

    /** The array of {@code type}, whose {@code InstanceKlass} is {@code klass}; null if it has none. */
    @Nullable
    Object of(Class<?> type, long klass) {
        if (UNSAFE.getByteVolatile(null, klass + stateOffset) < linked && !archive.contains(klass)) {
            return null;
        }
        while (true) {
            int redefinitions = UNSAFE.getIntVolatile(type, redefinitionsOffset);
            long pool = pointer(klass + poolOffset);
            long cache = pointer(pool + cacheOffset);
            if (!unchanged(type, redefinitions, klass, pool)) {
                continue;
            }
            long handle = cache == 0 ? 0 : pointer(cache + handleOffset);
            if (unchanged(type, redefinitions, klass, pool)) {
                return handle == 0 ? null : resolve(handle);
            }
        }
    }

    private boolean unchanged(Class<?> type, int redefinitions, long klass, long pool) {
        return pointer(klass + poolOffset) == pool && UNSAFE.getIntVolatile(type, redefinitionsOffset) == redefinitions;
    }

    private static long pointer(long address) {
        return UNSAFE.getLongVolatile(null, address);
    }

    private @Nullable Object resolve(long handle) {
        if (shenandoah != null) {
            return resolveOutsideEvacuation(handle, shenandoah);
        }
        // A handle is never compressed. Nor are ZGC's references, so an ordinary load reads it there, with the load
        // barrier.
        // The other collectors update handles in a pause, which cannot begin inside this call into the VM.
        return Collector.running().movesConcurrently()
                ? Raw.reference(null, handle)
                : UNSAFE.getUncompressedObject(handle);
    }

    /**
     * This load has no barrier, so it must not yield the old copy of an evacuated object. It does not if the handle points
     * outside the collection set and no pause chooses a new set meanwhile. If one does, the value is dropped unused; as a
     * local it is a root that Shenandoah updates. Handles are the first roots that an evacuation fixes, so waits are short.
     */
    private static @Nullable Object resolveOutsideEvacuation(long handle, CollectionSet collectionSet) {
        for (int wait = 0; wait < SHENANDOAH_WAITS; wait++) {
            long pauses = Collector.events();
            long address = pointer(handle);
            if (!collectionSet.contains(address) && pointer(handle) == address) {
                Object array = UNSAFE.getUncompressedObject(handle);
                if (Collector.events() == pauses) {
                    return array;
                }
            }
            LockSupport.parkNanos(1_000_000);
        }
        throw new HeapChanged("Shenandoah did not finish evacuating");
    }

    /** The states of Shenandoah's regions, whose descriptors are allocated once. */
    private static final class CollectionSet {
        private final long regions;
        private final long count;
        private final long bottom;
        private final long shift;
        private final long stateOffset;
        private final int chosen;
        private final int chosenAndPinned;
        private final int trash;

        CollectionSet(VmTables tables) {
            regions = tables.longIn(tables.heap(), "ShenandoahHeap::_regions", "ShenandoahHeapRegion**");
            count = tables.longIn(tables.heap(), "ShenandoahHeap::_num_regions", "size_t");
            bottom = tables.longIn(pointer(regions), "ShenandoahHeapRegion::_bottom", "HeapWord*");
            shift = tables.staticLong("ShenandoahHeapRegion::RegionSizeBytesShift", "size_t");
            stateOffset = tables.offset("ShenandoahHeapRegion::_state", "ShenandoahHeapRegion::RegionState");
            chosen = tables.constant("ShenandoahHeapRegion::_cset");
            chosenAndPinned = tables.constant("ShenandoahHeapRegion::_pinned_cset");
            trash = tables.constant("ShenandoahHeapRegion::_trash");
        }

        boolean contains(long address) {
            long region = (address - bottom) >> shift;
            if (region < 0 || region >= count) {
                return false;
            }
            int state = UNSAFE.getIntVolatile(null, pointer(regions + region * Long.BYTES) + stateOffset);
            return state == chosen || state == chosenAndPinned || state == trash;
        }
    }
}
