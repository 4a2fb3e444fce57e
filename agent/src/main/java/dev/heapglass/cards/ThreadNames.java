package dev.heapglass.cards;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The names behind the log's thread numbers. Of threads that have ended, it keeps as many as the log can mention. */
final class ThreadNames {
    private final Map<Integer, String> ended = new LinkedHashMap<>();

    void ended(Mutator thread) {
        if (thread.hasDirtied) {
            ended.put(thread.number, thread.name);
        }
        if (ended.size() > CardLog.CAPACITY) {
            Iterator<Integer> oldest = ended.keySet().iterator();
            oldest.next();
            oldest.remove();
        }
    }

    Map<Integer, String> with(List<Mutator> running) {
        Map<Integer, String> names = new HashMap<>(ended);
        running.forEach(thread -> names.put(thread.number, thread.name));
        names.put(CardLog.REFINEMENT_THREAD, "G1 Refine");
        names.put(CardLog.VM_THREAD, "VM Thread");
        return names;
    }
}
