package dev.heapglass.it;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.netbeans.lib.profiler.heap.GCRoot;
import org.netbeans.lib.profiler.heap.Heap;
import org.netbeans.lib.profiler.heap.HeapFactory;

/** A heap dump in a temporary directory, read by the NetBeans heap library. */
public final class Dump implements AutoCloseable {
    private final Path directory;
    private final Path file;

    private Dump(Path directory) {
        this.directory = directory;
        this.file = directory.resolve("heap.hprof");
    }

    public static Dump of(Host host) throws IOException {
        Dump dump = new Dump(Files.createTempDirectory("heapglass-dump"));
        host.jmap("-dump:live,file=" + dump.file);
        return dump;
    }

    /** Reads it anew. */
    public Heap heap() {
        try {
            Heap heap = HeapFactory.createHeap(file.toFile());
            // HotSpot also writes roots for objects that it leaves out, over which the library's own index trips.
            Map<Long, GCRoot> roots = new HashMap<>();
            for (Object each : heap.getGCRoots()) {
                if (each instanceof GCRoot root && root.getInstance() != null) {
                    roots.put(root.getInstance().getInstanceId(), root);
                }
            }
            Object index = field(heap, "gcRoots").get(heap);
            field(index, "gcRoots").set(index, roots);
            return heap;
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("cannot read " + file, e);
        }
    }

    /** A private field of one of the library's objects. */
    static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path path : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
