package dev.heapglass.refs;

import dev.heapglass.base.HeapUse;
import dev.heapglass.base.Refusal;
import dev.heapglass.hotspot.Collector;
import dev.heapglass.hotspot.HeapAfterGc;
import dev.heapglass.jdk.ReferenceFields;
import dev.heapglass.jdk.Release;
import dev.heapglass.jdk.VmFlags;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Everything about one GC that bears on references.
 *
 * @param span the objects that it collects
 * @param scavenged the work of the young GC that Parallel runs first on JDK 17 and 21; null if none is run
 * @param discoversBehindFinalizers Shenandoah goes on discovering while it marks what only finalizers hold
 * @param registersReferences false only in a debug build run with {@code -XX:-RegisterReferences}
 */
record GcModel(
        Discovery discovery,
        YoungGeneration span,
        @Nullable Scavenged scavenged,
        boolean discoversBehindFinalizers,
        boolean registersReferences) {

    /** The running JVM's next GC, changed by {@code whatIf}. With {@code portable}, nothing is read from libjvm. */
    static GcModel of(WhatIf whatIf, boolean portable) {
        Collector collector = Collector.running();
        boolean young = whatIf.span() == WhatIf.Span.YOUNG;
        boolean jdk7 = whatIf.rules() == WhatIf.Rules.JDK7;
        boolean scavengesFirst = !young
                && (collector == Collector.PARALLEL || collector == Collector.SERIAL)
                && VmFlags.isOn("ScavengeBeforeFullGC");
        // G1 scans the old objects on dirty cards with no discoverer, whatever the policy.
        boolean byReferent = whatIf.basis() == WhatIf.Basis.REFERENT && collector != Collector.G1;
        return new GcModel(
                new Discovery(softPolicy(whatIf, scavengesFirst), byReferent, jdk7),
                young ? youngSpan(collector, portable) : YoungGeneration.wholeHeap(),
                // Most finalizable garbage dies young, so that is the guess where the generations cannot be seen.
                scavengesFirst
                        ? Scavenged.allGarbageIn(visibleYoung(portable).orElse(YoungGeneration.wholeHeap()))
                        : null,
                collector == Collector.SHENANDOAH && !jdk7,
                VmFlags.value("RegisterReferences").map(Boolean::parseBoolean).orElse(true));
    }

    GcModel after(Scavenge scavenge) {
        return new GcModel(
                discovery, span, Scavenged.exactly(scavenge::pending), discoversBehindFinalizers, registersReferences);
    }

    static Optional<YoungGeneration> visibleYoung(boolean portable) {
        return portable ? Optional.empty() : YoungGeneration.real();
    }

    private static YoungGeneration youngSpan(Collector collector, boolean portable) {
        String obstacle = switch (collector) {
            case SERIAL, PARALLEL, G1 ->
                portable
                        ? "walker=portable cannot see the generations"
                        : "this JVM's tables do not show its generations";
            case GENERATIONAL_Z -> "a young collection of ZGC takes every reference for a strong one";
            default -> "it needs the young generation of Serial, Parallel or G1, and this JVM runs another collector";
        };
        return visibleYoung(portable)
                .orElseThrow(() -> new Refusal(
                        Refusal.Kind.INVALID, "span=young cannot be predicted: " + obstacle + "; use span=full"));
    }

    private static SoftPolicy softPolicy(WhatIf whatIf, boolean scavengesFirst) {
        HeapAfterGc heap = HeapAfterGc.last();
        return SoftPolicy.of(
                whatIf.softPolicy().orElseGet(GcModel::runningSoftPolicy),
                VmFlags.number("MaxHeapSize", HeapUse.maxBytes()),
                heap.capacityBytes(),
                heap.usedBytes(),
                whatIf.msPerMb().orElseGet(() -> VmFlags.number("SoftRefLRUPolicyMSPerMB", 1000)),
                // A young GC sets the clock for the full GC that follows it.
                scavengesFirst ? TimeUnit.NANOSECONDS.toMillis(System.nanoTime()) : ReferenceFields.softClock());
    }

    private static SoftPolicy.Name runningSoftPolicy() {
        return switch (Collector.running()) {
            case SHENANDOAH ->
                Release.SHENANDOAH_CLEARS_SOFT_ON_REQUEST ? SoftPolicy.Name.ALWAYS_CLEAR : SoftPolicy.Name.LRU_MAX;
            case Z, GENERATIONAL_Z -> SoftPolicy.Name.LRU_MAX;
            default -> hasOptimisingCompiler() ? SoftPolicy.Name.LRU_MAX : SoftPolicy.Name.LRU_CURRENT;
        };
    }

    /** {@code CompilerConfig::is_c2_or_jvmci_compiler_enabled}. */
    private static boolean hasOptimisingCompiler() {
        long highestTier = VmFlags.number("TieredStopAtLevel", 4);
        boolean interpreterOnly = !VmFlags.isOn("UseCompiler") || highestTier == 0;
        boolean c1Only = (VmFlags.isOn("TieredCompilation") && highestTier < 4)
                || VmFlags.value("CompilationMode").orElse("").equals("quick-only")
                || System.getProperty("java.vm.info", "").contains("emulated-client");
        return !interpreterOnly && !c1Only;
    }
}
