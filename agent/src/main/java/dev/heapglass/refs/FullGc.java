package dev.heapglass.refs;

/** The treatment of references that every walk gets unless it asks for another. */
public final class FullGc {
    private FullGc() {}

    /** Leaves alive what a full GC on the running JVM would. Good for one attempt at a walk. */
    public static ReferenceProcessing onThisJvm() {
        return onThisJvm(true);
    }

    /** Unless {@code portable}, it may read libjvm's tables to learn which objects are young. */
    public static ReferenceProcessing onThisJvm(boolean portable) {
        return new ReferenceProcessor(GcModel.of(WhatIf.NONE, portable), null);
    }
}
