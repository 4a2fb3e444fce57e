package dev.heapglass.inspect;

import dev.heapglass.base.Refusal;
import dev.heapglass.jdk.ThreadFields;
import dev.heapglass.values.LivePath;
import dev.heapglass.walk.Frames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The only way to the host's field values and string contents, which the option {@code values} opens. For one request. */
public final class Values implements LivePath.HiddenEdges {
    private final Inspector inspector;
    private final Map<Long, List<Object>> localsByThread = new HashMap<>();

    private Values(Inspector inspector) {
        this.inspector = inspector;
    }

    /**
     * Empty unless values are allowed and the request has not declined them.
     *
     * @throws Refusal if the request insists on values that are not allowed
     */
    public static Optional<Values> of(Inspector inspector, Optional<Boolean> wanted) {
        boolean allowed = inspector.settings().values();
        if (!allowed && wanted.orElse(false)) {
            throw new Refusal(
                    Refusal.Kind.FORBIDDEN, "values are off: start the agent with values=true and tokenFile=FILE");
        }
        return wanted.orElse(allowed) ? Optional.of(new Values(inspector)) : Optional.empty();
    }

    /** For use while {@code kept} is lent. */
    public LivePath in(KeptGraph kept) {
        return new LivePath(kept.analysis(), this);
    }

    @Override
    public @Nullable Object constantsOf(Class<?> type) {
        return inspector.walker().shapes().constantsOf(type);
    }

    /** Frames serve one reader at a time, and a graph's reader is the one running job. */
    @Override
    public List<Object> localsOf(Thread thread) {
        return localsByThread.computeIfAbsent(ThreadFields.id(thread), id -> readLocals(thread));
    }

    private List<Object> readLocals(Thread thread) {
        List<Object> locals = new ArrayList<>();
        try (Frames.Reading reading = inspector.frames().begin()) {
            reading.awaitBusyThreads();
            reading.locals(thread, locals::add);
        }
        return locals;
    }
}
