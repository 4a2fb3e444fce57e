package dev.heapglass.layout;

import dev.heapglass.base.Progress;
import dev.heapglass.hotspot.ClassLayouts;
import dev.heapglass.jdk.DeclaredFields;
import dev.heapglass.jdk.JdkClasses;
import dev.heapglass.jdk.Raw;
import dev.heapglass.walk.ClassTotal;
import dev.heapglass.walk.Walk;
import dev.heapglass.walk.Walker;
import java.lang.instrument.Instrumentation;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a {@link HeapLayout} from one walk. */
public final class LayoutSurvey {
    /** Laying out a class that has no instance takes a millisecond or two. */
    private static final int MOST_CLASSES_WITHOUT_INSTANCES = 200;

    private static final Comparator<ClassSpace> MOST_PADDING_FIRST = Comparator.comparingLong(ClassSpace::paddingBytes)
            .thenComparingLong(ClassSpace::bytes)
            .reversed()
            .thenComparing(ClassSpace::name);

    private final Instrumentation instrumentation;
    private final ClassLayouts layouts;
    private final ObjectModel current;
    private final List<ObjectModel> models;
    private final InstanceLayout mirror;

    public LayoutSurvey(Instrumentation instrumentation) {
        DeclaredFields.require();
        this.instrumentation = instrumentation;
        this.layouts = new ClassLayouts(instrumentation);
        this.current = new ObjectModel(
                Raw.HEADER_BYTES, Raw.REFERENCE_BYTES, layouts.machine().objectAlignment());
        this.models = Stream.concat(Stream.of(current), ObjectModel.CHOICES.stream())
                .distinct()
                .toList();
        this.mirror = new InstanceLayout(layouts, current, Class.class, DeclaredFields.mirrorBaseBytes());
    }

    /** Walks the heap. {@code wanted} is null to choose no class. If no class with a live instance is wanted, those that are merely loaded are tried. */
    public HeapLayout run(Walker walker, @Nullable Predicate<String> wanted, Progress progress) {
        Walk<VariableSizeSums> walk = walker.walk(() -> new VariableSizeSums(models, mirror), progress);
        List<ClassSpace> live = new ArrayList<>();
        for (ClassTotal total : walk.classes()) {
            progress.report("laying out classes", live.size(), walk.classes().size());
            Class<?> type = total.type().type().get();
            // Without its class, it has no instances any more.
            if (type != null) {
                Counted counted =
                        new Counted(type, total.type().type(), total.type().loader(), total.instances(), total.bytes());
                live.add(measure(
                        counted,
                        walk.consumer(),
                        wanted != null && wanted.test(total.type().name())));
            }
        }
        live.sort(MOST_PADDING_FIRST);
        List<ClassSpace> chosen =
                live.stream().filter(space -> !space.slots().isEmpty()).toList();
        if (wanted != null && chosen.isEmpty()) {
            chosen = merelyLoaded(wanted, walk.consumer());
        }
        return new HeapLayout(walk.summary(), models, live, chosen);
    }

    private List<ClassSpace> merelyLoaded(Predicate<String> wanted, VariableSizeSums variable) {
        return Stream.<Class<?>>of(instrumentation.getAllLoadedClasses())
                .filter(type -> !type.isInterface() && wanted.test(type.getName()))
                .sorted(Comparator.comparing(Class::getName))
                .limit(MOST_CLASSES_WITHOUT_INSTANCES)
                .map(type -> measure(new Counted(type, new WeakReference<>(type), null, 0, 0), variable, true))
                .toList();
    }

    private record Counted(
            Class<?> type,
            Reference<Class<?>> key,
            @Nullable String loader,
            long instances,
            long bytes) {}

    private ClassSpace measure(Counted counted, VariableSizeSums variable, boolean withSlots) {
        Class<?> type = counted.type();
        long instances = counted.instances();
        InstanceLayout layout = type.isArray() ? null : layoutOf(counted);
        List<Long> each = layout == null
                ? List.of()
                : models.stream().map(layout::bytesUnder).toList();
        long padding;
        List<Long> bytesByModel;
        if (layout == null || type == Class.class) {
            VariableSizeSums.Sums sums = variable.of(counted.key(), type);
            padding = sums.paddingBytes();
            bytesByModel = byModel(model -> counted.bytes() + sums.growthBytes(model));
        } else {
            padding = instances * layout.paddingBytes();
            bytesByModel = byModel(model -> counted.bytes() + instances * (each.get(model) - each.get(0)));
        }
        List<Slot> slots = List.of();
        if (withSlots) {
            slots = layout == null ? arraySlots(type) : layout.slots();
        }
        long headers = instances * (current.headerBytes() + (layout == null ? Integer.BYTES : 0));
        return new ClassSpace(
                type.getName(),
                counted.loader(),
                instances,
                counted.bytes(),
                headers,
                padding,
                bytesByModel,
                each,
                slots);
    }

    private List<Long> byModel(IntToLongFunction bytes) {
        return IntStream.range(0, models.size()).mapToLong(bytes).boxed().toList();
    }

    private InstanceLayout layoutOf(Counted counted) {
        Class<?> type = counted.type();
        if (type == Class.class) {
            return mirror;
        }
        boolean measurable = counted.instances() > 0 && !JdkClasses.isStackChunk(type);
        return new InstanceLayout(
                layouts, current, type, measurable ? (int) (counted.bytes() / counted.instances()) : 0);
    }

    private List<Slot> arraySlots(Class<?> type) {
        int header = current.headerBytes();
        int end = header + Integer.BYTES;
        int first = Raw.arrayBaseOffset(type);
        List<Slot> slots = new ArrayList<>();
        slots.add(Slot.of(0, header, Slot.Kind.HEADER));
        slots.add(Slot.of(header, Integer.BYTES, Slot.Kind.LENGTH));
        if (first > end) {
            slots.add(Slot.of(end, first - end, Slot.Kind.PADDING));
        }
        String element = type.getComponentType().getTypeName();
        slots.add(new Slot(first, Raw.arrayElementBytes(type), Slot.Kind.ELEMENTS, null, null, element));
        return slots;
    }
}
