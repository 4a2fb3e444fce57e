package dev.heapglass.refs;

import dev.heapglass.refs.ThreadDiscoverer.Mode;

/** The treatment of references that every walk gets unless it asks for another. */
public final class FullGc {
    private FullGc() {}

    /**
     * Leaves alive what a full GC on the running JVM would, and reaches what only soft references or finalizers hold
     * after all else. Good for one attempt at a walk.
     *
     * @param portable forbids reading libjvm's tables to learn which objects are young
     */
    public static ReferenceProcessing onThisJvm(boolean portable) {
        return new ReferenceProcessor(GcModel.of(WhatIf.NONE, portable), Mode.MARKING, null);
    }

    /** The same objects in any order. It takes heap for nothing but the active finalizers, so it suits a census. */
    public static ReferenceProcessing inAnyOrder(boolean portable) {
        return new ReferenceProcessor(GcModel.of(WhatIf.NONE, portable), Mode.MARKING_THROUGH, null);
    }
}
