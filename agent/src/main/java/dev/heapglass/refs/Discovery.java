package dev.heapglass.refs;

import java.util.ArrayList;
import java.util.List;

/**
 * HotSpot's {@code ReferenceProcessor::discover_reference} for a collector that stops the world, as a pure decision.
 *
 * @param byReferent {@code -XX:RefDiscoveryPolicy=1}: a reference outside the span is discovered if its referent is inside
 * @param jdk7 every kind is inactive once {@code next} is set, not only a final reference
 */
record Discovery(SoftPolicy softPolicy, boolean byReferent, boolean jdk7) {
    Rule decide(Candidate reference, boolean discovering) {
        // HotSpot's caller, try_discover, never offers a cleared reference.
        if (!reference.hasReferent()) {
            return Rule.NOT_ACTIVE;
        }
        if (!discovering) {
            return Rule.DISCOVERY_OFF;
        }
        Kind kind = reference.kind();
        if ((jdk7 || kind == Kind.FINAL) && reference.hasNext()) {
            return Rule.NOT_ACTIVE;
        }
        if (!byReferent && !reference.inSpan()) {
            return Rule.OUTSIDE_SPAN;
        }
        if (reference.referentAlive()) {
            return Rule.REFERENT_ALIVE;
        }
        if (kind == Kind.SOFT && !softPolicy.clears(reference.timestamp())) {
            return Rule.SOFT_POLICY;
        }
        if (reference.onList()) {
            return Rule.ALREADY_DISCOVERED;
        }
        if (byReferent && !reference.inSpan() && !reference.referentInSpan()) {
            return Rule.OUTSIDE_SPAN;
        }
        return kind == Kind.OTHER ? Rule.NO_LIST : Rule.DISCOVERED;
    }

    /** The tests that a reference with a referent has passed when {@code decisive} matches, in the order above. */
    List<Rule> testsBefore(Rule decisive, Kind kind) {
        List<Rule> tests = new ArrayList<>(List.of(Rule.values()));
        if (byReferent) {
            tests.remove(Rule.OUTSIDE_SPAN);
            tests.add(tests.indexOf(Rule.NO_LIST), Rule.OUTSIDE_SPAN);
        }
        if (kind != Kind.SOFT) {
            tests.remove(Rule.SOFT_POLICY);
        }
        return List.copyOf(tests.subList(0, tests.indexOf(decisive)));
    }
}
