package dev.heapglass.leaks;

import java.util.ArrayList;
import java.util.List;

/** The totals of one class loader, filled in by {@link Loaders}. */
public final class Loader {
    final int object;
    final String className;
    final boolean permanent;
    final List<Pin> pins = new ArrayList<>();
    String name;
    int parent;
    int classes;
    int duplicateClasses;
    long instances;
    long bytes;
    long morePins;

    /** References alike that keep a loader alive: the first of them, and their number. */
    public record Pin(int from, int label, int to, long count) {}

    Loader(int object, String className, boolean permanent) {
        this.object = object;
        this.className = className;
        this.permanent = permanent;
        this.name = className;
    }

    /** 0 for the bootstrap loader. */
    public int object() {
        return object;
    }

    public String className() {
        return className;
    }

    /** As a histogram by loader has it, or just its class if it is in none. */
    public String name() {
        return name;
    }

    /** Whether it is the bootstrap, platform or application loader. */
    public boolean isPermanent() {
        return permanent;
    }

    /** 0 for the bootstrap loader. */
    public int parent() {
        return parent;
    }

    /** The classes that it defined, arrays left out. */
    public int classes() {
        return classes;
    }

    /** Those whose name another loader has defined too. */
    public int duplicateClasses() {
        return duplicateClasses;
    }

    /** The instances of its classes. */
    public long instances() {
        return instances;
    }

    /** Itself, its classes, their instances, and what any one of these retains. 0 for a permanent loader. */
    public long bytes() {
        return bytes;
    }

    /** The pin on its best path comes first. */
    public List<Pin> pins() {
        return List.copyOf(pins);
    }

    /** The references that are in none of {@link #pins}. */
    public long morePins() {
        return morePins;
    }
}
