package dev.heapglass.refs;

import dev.heapglass.jdk.ReferenceFields;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

/** HotSpot's {@code ReferenceType}, strongest first. */
public enum Kind {
    SOFT,
    WEAK,
    FINAL,
    PHANTOM,
    /** Any other subclass of {@code Reference}, which only the JDK could declare. */
    OTHER;

    static Kind of(Reference<?> reference) {
        if (reference instanceof WeakReference) {
            return WEAK;
        }
        if (reference instanceof SoftReference) {
            return SOFT;
        }
        if (reference instanceof PhantomReference) {
            return PHANTOM;
        }
        return ReferenceFields.isFinal(reference) ? FINAL : OTHER;
    }
}
