package dev.heapglass.layout;

import dev.heapglass.jdk.DeclaredField;
import dev.heapglass.jdk.DeclaredFields;
import dev.heapglass.jdk.Raw;
import dev.heapglass.refs.Reachability;
import dev.heapglass.walk.GraphSink;
import dev.heapglass.walk.WalkConsumer;
import dev.heapglass.walk.WalkedClass;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Sizes each array and mirror of a walk under each model, since class totals do not tell their lengths and static fields. */
final class VariableSizeSums implements WalkConsumer, GraphSink {
    private final List<ObjectModel> models;
    private final long[] mirrorBaseBytes;
    private final long mirrorBasePadding;
    private final Map<Reference<Class<?>>, Sums> sumsByClass = new ConcurrentHashMap<>();

    /** The first of {@code models} is this JVM's. */
    VariableSizeSums(List<ObjectModel> models, InstanceLayout mirror) {
        this.models = models;
        this.mirrorBaseBytes = models.stream().mapToLong(mirror::bytesUnder).toArray();
        this.mirrorBasePadding = mirror.paddingBytes();
    }

    /** The sums for one class. */
    final class Sums {
        private final LongAdder padding = new LongAdder();
        private final LongAdder[] growth =
                Stream.generate(LongAdder::new).limit(models.size()).toArray(LongAdder[]::new);
        private final int firstElementOffset;
        private final int elementBytes;

        private Sums(Class<?> type) {
            this.firstElementOffset = type.isArray() ? Raw.arrayBaseOffset(type) : 0;
            this.elementBytes = type.isArray() ? Raw.arrayElementBytes(type) : 0;
        }

        long paddingBytes() {
            return padding.sum();
        }

        /** How many bytes more than here the instances would take under the model with this index. */
        long growthBytes(int model) {
            return growth[model].sum();
        }

        private void addArray(long length, boolean ofReferences) {
            ObjectModel current = models.get(0);
            long bytes = current.aligned(firstElementOffset + length * elementBytes);
            add(padding, bytes - current.headerBytes() - Integer.BYTES - length * elementBytes);
            for (int i = 1; i < growth.length; i++) {
                ObjectModel model = models.get(i);
                add(
                        growth[i],
                        model.arrayBytes(length * (ofReferences ? model.referenceBytes() : elementBytes)) - bytes);
            }
        }

        private void addMirror(List<DeclaredField> statics) {
            long bytes = mirrorBytes(statics, 0);
            long staticBytes = statics.stream().mapToInt(DeclaredField::width).sum();
            add(padding, mirrorBasePadding + bytes - mirrorBaseBytes[0] - staticBytes);
            for (int i = 1; i < growth.length; i++) {
                add(growth[i], mirrorBytes(statics, i) - bytes);
            }
        }
    }

    private static void add(LongAdder sum, long bytes) {
        if (bytes != 0) {
            sum.add(bytes);
        }
    }

    /** Static fields follow one another, each aligned to its width, and fill no gaps. */
    private long mirrorBytes(List<DeclaredField> statics, int modelIndex) {
        ObjectModel model = models.get(modelIndex);
        long end = mirrorBaseBytes[modelIndex];
        for (DeclaredField field : statics) {
            int width = field.isReference() ? model.referenceBytes() : field.width();
            end = ((end + width - 1) & -width) + width;
        }
        return model.aligned(end);
    }

    /** For an array class or {@code Class}. The key is the walk's own weak reference to the class. */
    Sums of(Reference<Class<?>> key, Class<?> type) {
        Sums sums = sumsByClass.get(key);
        return sums != null ? sums : sumsByClass.computeIfAbsent(key, unused -> new Sums(type));
    }

    @Override
    public GraphSink graph() {
        return this;
    }

    @Override
    public void hold(Reachability hold) {}

    @Override
    public void edges(int count, int[] from, int[] labels, int[] to) {}

    @Override
    public void object(int id, Supplier<Object> object, WalkedClass walked, long bytes) {
        Class<?> type = object.get().getClass();
        if (type.isArray()) {
            of(walked.type(), type).addArray(Array.getLength(object.get()), object.get() instanceof Object[]);
        } else if (object.get() instanceof Class<?> mirror) {
            of(walked.type(), type).addMirror(DeclaredFields.staticFields(mirror));
        }
    }
}
