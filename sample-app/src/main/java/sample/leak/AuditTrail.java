package sample.leak;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A static map that is only ever added to. */
final class AuditTrail implements Leak {
    private static final Map<Long, Entry> ENTRIES = new ConcurrentHashMap<>();

    private record Entry(long number, String request) {}

    @Override
    public int grow() {
        long number = ENTRIES.size();
        ENTRIES.put(number, new Entry(number, ("request " + number).repeat(80).substring(0, 640)));
        return 768;
    }

    @Override
    public void release() {
        ENTRIES.clear();
    }
}
