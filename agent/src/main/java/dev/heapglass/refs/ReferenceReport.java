package dev.heapglass.refs;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What one GC would do with every reference that it reaches. Holds no class and no object of the host.
 *
 * @param rows the largest first, of the selected classes
 * @param counts of all classes, by kind and state
 * @param held of all classes
 * @param assumptions what the prediction takes for granted, a sentence each
 */
public record ReferenceReport(
        WhatIf.Span span,
        WhatIf.Basis discovery,
        WhatIf.Rules rules,
        SoftPolicy softPolicy,
        List<Row> rows,
        Map<Kind, Map<State, Long>> counts,
        Map<WeakRetention, Marking.Traced> held,
        FinalizerStatus finalizer,
        List<Trace> traces,
        List<String> assumptions) {

    /** All that is said of a reference. {@code referentClass} is null once it is cleared. */
    public record Verdict(
            Kind kind,
            String referenceClass,
            @Nullable String referentClass,
            State state,
            Outcome outcome,
            Rule rule) {}

    /** The references that share a verdict. */
    public record Row(Verdict verdict, long count) {}

    /**
     * One reference's way through the rules.
     *
     * @param referenceHash the identity hash, as {@code Object.toString} shows it
     * @param referentHash likewise; 0 if there is no referent
     * @param passed the tests that did not match before the verdict's rule did
     * @param idleMillis for a soft reference with a referent, its age by the policy's clock
     */
    public record Trace(
            Verdict verdict, int referenceHash, int referentHash, List<Rule> passed, OptionalLong idleMillis) {}
}
