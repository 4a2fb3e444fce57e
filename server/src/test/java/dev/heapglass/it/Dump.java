package dev.heapglass.it;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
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
            return HeapFactory.createHeap(file.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
