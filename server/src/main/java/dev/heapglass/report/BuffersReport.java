package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.graph.Probe;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.jdk.BufferKind;
import dev.heapglass.jdk.JdkField;
import dev.heapglass.retention.JdkProbe;
import dev.heapglass.retention.MergedPaths;
import java.util.List;

/**
 * Memory outside the heap that byte buffers hold. Each block counts once, for the buffer that owns it.
 *
 * @param jvmBytes the JVM's own count of direct memory, now
 * @param views the slices and duplicates, which own nothing
 */
public record BuffersReport(
        HolderTable direct, HolderTable mapped, HolderTable wrapped, long views, long jvmBytes, long limitBytes)
        implements GraphReport {
    public static BuffersReport of(KeptGraph kept, int top) {
        HolderTable direct = holdings(kept, JdkProbe.DIRECT_BYTES, top);
        HolderTable mapped = holdings(kept, JdkProbe.MAPPED_BYTES, top);
        HolderTable wrapped = holdings(kept, JdkProbe.WRAPPED_BYTES, top);
        long buffers = kept.classes().stream()
                .filter(total -> total.type()
                        .name()
                        .startsWith(JdkField.BUFFER_CLEANER.declarer().getName()))
                .filter(total -> !total.type().name().contains("$"))
                .mapToLong(total -> total.instances())
                .sum();
        long views = buffers - direct.count() - mapped.count() - wrapped.count();
        return new BuffersReport(direct, mapped, wrapped, views, BufferKind.jvmBytes(), BufferKind.limitBytes());
    }

    private static HolderTable holdings(KeptGraph kept, Probe probe, int top) {
        return HolderTable.of(kept, MergedPaths.ofNotes(kept.analysis(), List.of(probe), top));
    }

    @Override
    public void print(Text text) {
        print(text, "Direct memory", direct);
        text.blank()
                .format(
                        "The JVM counts %s now, of at most %s; that includes dead buffers until a GC finds them.",
                        Units.bytes(jvmBytes), Units.bytes(limitBytes));
        if (views > 0) {
            text.format("Slices and duplicates (%s) count with the buffer that they keep alive.", Units.count(views));
        }
        if (mapped.count() > 0) {
            print(text.blank(), "Mapped files", mapped);
        }
        if (wrapped.count() > 0) {
            print(text.blank(), "Wrapped memory, which native code or a library allocated or mapped", wrapped);
        }
    }

    private static void print(Text text, String title, HolderTable holdings) {
        text.format("%s: %s in %s", title, Units.bytes(holdings.bytes()), Plural.of(holdings.count(), "buffer"));
        holdings.print(text, "bytes", "buffers");
    }
}
