package dev.heapglass.refs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
    private static final long MB = 1 << 20;
    private static final long CLOCK = 10_000;
    private static final SoftPolicy ONE_SECOND = new SoftPolicy(SoftPolicy.Name.LRU_MAX, 1, 1000, CLOCK);
    private static final Discovery CURRENT = new Discovery(ONE_SECOND, false, false);
    private static final Discovery BY_REFERENT = new Discovery(ONE_SECOND, true, false);
    private static final Discovery JDK7 = new Discovery(ONE_SECOND, false, true);

    /** How a reference differs from one that is discovered. */
    private enum Fact {
        CLEARED,
        NEXT_SET,
        OUTSIDE,
        REFERENT_OUTSIDE,
        ALIVE,
        RECENT,
        LISTED
    }

    private record Facts(
            Kind kind,
            boolean hasReferent,
            boolean hasNext,
            boolean inSpan,
            boolean referentInSpan,
            boolean referentAlive,
            long timestamp,
            boolean onList)
            implements Candidate {}

    private static Candidate reference(Kind kind, Fact... facts) {
        Set<Fact> is = EnumSet.noneOf(Fact.class);
        is.addAll(List.of(facts));
        return new Facts(
                kind,
                !is.contains(Fact.CLEARED),
                is.contains(Fact.NEXT_SET),
                !is.contains(Fact.OUTSIDE),
                !is.contains(Fact.REFERENT_OUTSIDE),
                is.contains(Fact.ALIVE),
                is.contains(Fact.RECENT) ? CLOCK : 0,
                is.contains(Fact.LISTED));
    }

    @Test
    void everyRuleIsReachedAndEachWinsOverThoseAfterIt() {
        Candidate spentFinal = reference(Kind.FINAL, Fact.NEXT_SET, Fact.OUTSIDE, Fact.ALIVE, Fact.LISTED);
        assertThat(List.of(
                        CURRENT.decide(spentFinal, false),
                        CURRENT.decide(spentFinal, true),
                        CURRENT.decide(reference(Kind.SOFT, Fact.OUTSIDE, Fact.ALIVE, Fact.RECENT, Fact.LISTED), true),
                        CURRENT.decide(reference(Kind.SOFT, Fact.ALIVE, Fact.RECENT, Fact.LISTED), true),
                        CURRENT.decide(reference(Kind.SOFT, Fact.RECENT, Fact.LISTED), true),
                        CURRENT.decide(reference(Kind.OTHER, Fact.LISTED), true),
                        CURRENT.decide(reference(Kind.OTHER), true),
                        CURRENT.decide(reference(Kind.SOFT), true)))
                .containsExactly(Rule.values());
    }

    @Test
    void aClearedReferenceIsNotActiveEvenWithDiscoveryOff() {
        assertThat(CURRENT.decide(reference(Kind.WEAK, Fact.CLEARED), false)).isEqualTo(Rule.NOT_ACTIVE);
    }

    @Test
    void onlySoftReferencesAreSparedForRecentUse() {
        assertThat(CURRENT.decide(reference(Kind.WEAK, Fact.RECENT), true)).isEqualTo(Rule.DISCOVERED);
    }

    @Test
    void jdk7NeedsANullNextOfEveryKind() {
        for (Kind kind : List.of(Kind.SOFT, Kind.WEAK, Kind.PHANTOM)) {
            assertThat(CURRENT.decide(reference(kind, Fact.NEXT_SET), true)).isEqualTo(Rule.DISCOVERED);
            assertThat(JDK7.decide(reference(kind, Fact.NEXT_SET), true)).isEqualTo(Rule.NOT_ACTIVE);
        }
    }

    @Test
    void referentBasedDiscoveryNeedsEitherEndInTheSpanAndAsksLater() {
        assertThat(BY_REFERENT.decide(reference(Kind.WEAK, Fact.OUTSIDE), true)).isEqualTo(Rule.DISCOVERED);
        assertThat(BY_REFERENT.decide(reference(Kind.WEAK, Fact.OUTSIDE, Fact.REFERENT_OUTSIDE), true))
                .isEqualTo(Rule.OUTSIDE_SPAN);
        assertThat(BY_REFERENT.decide(reference(Kind.WEAK, Fact.OUTSIDE, Fact.REFERENT_OUTSIDE, Fact.ALIVE), true))
                .isEqualTo(Rule.REFERENT_ALIVE);
        assertThat(BY_REFERENT.testsBefore(Rule.OUTSIDE_SPAN, Kind.WEAK))
                .containsExactly(Rule.DISCOVERY_OFF, Rule.NOT_ACTIVE, Rule.REFERENT_ALIVE, Rule.ALREADY_DISCOVERED);
    }

    @Test
    void aSoftReferenceIsClearedOnlyWhenStrictlyOlderThanWholeFreeMegabytesAllow() {
        SoftPolicy max = SoftPolicy.of(SoftPolicy.Name.LRU_MAX, 10 * MB, 5 * MB, 2 * MB + 1, 100, CLOCK);
        assertThat(max.clears(CLOCK - 700)).isFalse();
        assertThat(max.clears(CLOCK - 701)).isTrue();
        SoftPolicy current = SoftPolicy.of(SoftPolicy.Name.LRU_CURRENT, 10 * MB, 5 * MB, 2 * MB + 1, 100, CLOCK);
        assertThat(current.maxIdleMillis()).isEqualTo(200);
    }

    @Test
    void onlyAlwaysClearTakesAReferenceUsedSinceTheLastGc() {
        assertThat(new SoftPolicy(SoftPolicy.Name.LRU_MAX, 9, 0, CLOCK).clears(CLOCK))
                .isFalse();
        assertThat(new SoftPolicy(SoftPolicy.Name.ALWAYS_CLEAR, 9, 1000, CLOCK).clears(CLOCK))
                .isTrue();
    }

    @Test
    void aHugeAllowanceDoesNotWrapAround() {
        assertThat(new SoftPolicy(SoftPolicy.Name.LRU_MAX, 4096, Long.MAX_VALUE, CLOCK).clears(0))
                .isFalse();
    }
}
