package sample.leak;

import java.util.ArrayList;
import java.util.List;

/** A ThreadLocal that is not removed at the end of a request, on threads that a pool keeps alive. */
final class RequestTrace implements Leak {
    private static final ThreadLocal<List<Span>> SPANS = ThreadLocal.withInitial(ArrayList::new);

    private record Span(long startedNanos, String detail) {}

    @Override
    public int grow() {
        long now = System.nanoTime();
        SPANS.get().add(new Span(now, Long.toHexString(now | Long.MIN_VALUE).repeat(60)));
        return 1024;
    }

    @Override
    public void release() {
        SPANS.remove();
    }
}
