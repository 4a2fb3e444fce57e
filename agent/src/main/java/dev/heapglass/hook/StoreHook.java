package dev.heapglass.hook;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * What rewritten code calls just after it has stored a reference. A site's number arrives as two shorts, which need no
 * constant pool entry: the JVM never takes entries back, so each recording would fill the pool further.
 *
 * <p>The calls are not inlined, which keeps the host's compiled methods close to their own size. Running out of stack or
 * heap in here loses the record of one store and nothing else.
 */
public abstract class StoreHook {
    private static volatile @Nullable StoreHook active;
    private static int recordings;

    /** Stores lost to an error in the hook. Not atomic: there may be no stack left for a call. */
    protected long failures;

    protected StoreHook() {}

    /** Sends every store to {@code hook}, or nowhere. */
    public static void activate(@Nullable StoreHook hook) {
        active = hook;
    }

    /** Numbers recordings across attaches: a method that is still running an earlier one's code must be told apart. */
    public static synchronized int nextRecording() {
        return recordings++;
    }

    @DontInline
    public static void field(Object holder, @Nullable Object value, int siteHigh, int siteLow) {
        StoreHook hook = active;
        if (hook != null) {
            try {
                hook.onField(holder, value, siteHigh << 16 | (char) siteLow);
            } catch (VirtualMachineError e) {
                hook.failures++;
            }
        }
    }

    @DontInline
    public static void staticField(@Nullable Object value, int siteHigh, int siteLow) {
        StoreHook hook = active;
        if (hook != null) {
            try {
                hook.onStaticField(value, siteHigh << 16 | (char) siteLow);
            } catch (VirtualMachineError e) {
                hook.failures++;
            }
        }
    }

    @DontInline
    public static void element(Object array, int index, @Nullable Object value, int siteHigh, int siteLow) {
        StoreHook hook = active;
        if (hook != null) {
            try {
                hook.onElement(array, index, value, siteHigh << 16 | (char) siteLow);
            } catch (VirtualMachineError e) {
                hook.failures++;
            }
        }
    }

    /** Inlined, so that the test folds away where the compiler knows the array to be primitive. */
    @ForceInline
    public static void copy(Object array, int from, int length, int siteHigh, int siteLow) {
        if (array instanceof Object[] && length > 0) {
            copyOfReferences(array, from, length, siteHigh << 16 | (char) siteLow);
        }
    }

    @DontInline
    private static void copyOfReferences(Object array, int from, int length, int site) {
        StoreHook hook = active;
        if (hook != null) {
            try {
                hook.onCopy(array, from, length, site);
            } catch (VirtualMachineError e) {
                hook.failures++;
            }
        }
    }

    protected abstract void onField(Object holder, @Nullable Object value, int site);

    protected abstract void onStaticField(@Nullable Object value, int site);

    protected abstract void onElement(Object array, int index, @Nullable Object value, int site);

    protected abstract void onCopy(Object array, int from, int length, int site);
}
