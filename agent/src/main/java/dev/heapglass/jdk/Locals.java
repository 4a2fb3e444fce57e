package dev.heapglass.jdk;

import java.util.ArrayList;
import java.util.List;

/** The objects that one stack holds, from its top down, and what it cost to find them. May repeat an object. */
public final class Locals {
    /** An argument is passed down through neighbouring frames, so a short look back finds most repeats. */
    private static final int LOOK_BACK = 24;

    private final List<Object> held = new ArrayList<>();
    private long garbageBytes;

    public int size() {
        return held.size();
    }

    public Object get(int index) {
        return held.get(index);
    }

    /** About how much heap was allocated to read the stack. The time that it took is in proportion. */
    public long garbageBytes() {
        return garbageBytes;
    }

    void addGarbage(long bytes) {
        garbageBytes += bytes;
    }

    void add(Object object) {
        for (int i = Math.max(0, held.size() - LOOK_BACK); i < held.size(); i++) {
            if (held.get(i) == object) {
                return;
            }
        }
        held.add(object);
    }

    /** A running method keeps its class, and so its loader. A permanent loader's classes are roots already. */
    void addClass(Class<?> type) {
        if (!JdkClasses.isPermanent(type.getClassLoader())) {
            add(type);
        }
    }

    void clear() {
        held.clear();
        garbageBytes = 0;
    }
}
