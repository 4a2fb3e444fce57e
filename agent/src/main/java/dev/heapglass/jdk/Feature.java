package dev.heapglass.jdk;

import dev.heapglass.base.Refusal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An ability that rests on the JDK's internals. If one of its look-ups fails it is switched off, the others go on, and
 * every reply that comes from a walk says so. Thread-safe.
 */
public enum Feature {
    /** Without this there is no reply to put a note in, so requests are refused. */
    WALKS(Risk.MISCOUNT, "The heap cannot be walked"),
    FIELD_NAMES(Risk.MISCOUNT, "Fields are named by their offsets, and /layout and walker=portable are off"),
    REFERENCE_STATES(Risk.MISCOUNT, "/references is off, and everything that a soft reference holds counts as live"),
    STACK_CHUNKS(Risk.MISCOUNT, "The stacks of virtual threads are counted without their frames"),
    LOCALS(Risk.CRASH, "No thread's local variables are read"),
    VIRTUAL_LOCALS(Risk.CRASH, "The local variables of unmounted virtual threads are not read"),
    CONSTANT_POOLS(Risk.CRASH, "Objects that only constant pools hold, such as string literals, are not seen"),
    GENERATIONS(Risk.CRASH, "/cards and span=young are off, and any collection makes a walk start again"),
    CHANGING_COLLECTIONS(Risk.MISCOUNT, "A map that resizes or a queue that drains during a walk may be miscounted"),
    DIRECT_BUFFERS(Risk.MISCOUNT, "/buffers is off, and holders are shown without their direct memory"),
    THREAD_LOCALS(Risk.MISCOUNT, "/threadlocals is off, and paths do not name thread-locals"),
    LOADERS(Risk.MISCOUNT, "/loaders is off"),
    WASTE(Risk.MISCOUNT, "/waste is off");

    /** The worst that can happen on a release that passes our checks but behaves differently. */
    private enum Risk {
        MISCOUNT,

        /** Or a hang. Checks can prove a layout, but not a lifetime or a protocol, so this needs a known release. */
        CRASH
    }

    private final Risk risk;
    private final String loss;

    @SuppressWarnings("ImmutableEnumChecker") // Set once, by the first use.
    private volatile boolean checked;

    @SuppressWarnings("ImmutableEnumChecker") // Set at most once.
    private volatile @Nullable String cause;

    Feature(Risk risk, String loss) {
        this.risk = risk;
        this.loss = loss;
    }

    /** The first call looks up the feature's fields. */
    public boolean isOn() {
        if (!checked) {
            check();
            checked = true;
        }
        return cause == null;
    }

    /** Throws a {@link Refusal} if it is off. */
    public void require() {
        if (!isOn()) {
            throw new Refusal(Refusal.Kind.INVALID, note());
        }
    }

    /** For a look-up that is not a {@link JdkField}'s. {@code why} completes "because". */
    public synchronized void switchOff(String why) {
        if (cause == null) {
            cause = why;
        }
    }

    /** A sentence for each feature that is off. */
    public static List<String> notes() {
        // Makes its look-ups now, since a reply may use field names after its notes are written.
        FieldProbe.works();
        List<String> notes = new ArrayList<>();
        for (Feature feature : values()) {
            if (!feature.isOn()) {
                notes.add(feature.note());
            }
        }
        return notes;
    }

    private String note() {
        return loss + ", because " + cause + ".";
    }

    /** Takes no lock, since it loads classes. Two threads that run it at once find the same. */
    private void check() {
        String failure = risk == Risk.CRASH && !Release.isKnown()
                ? "that is known to be safe only on JDK " + Release.OLDEST + " to " + Release.NEWEST
                : JdkField.lookUpAll(this);
        if (failure != null) {
            switchOff(failure);
        }
    }
}
