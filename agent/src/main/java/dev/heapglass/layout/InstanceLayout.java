package dev.heapglass.layout;

import dev.heapglass.hotspot.ClassLayouts;
import dev.heapglass.jdk.DeclaredField;
import dev.heapglass.jdk.DeclaredFields;
import dev.heapglass.jdk.InjectedFields;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jol.info.ClassData;
import org.openjdk.jol.info.ClassLayout;
import org.openjdk.jol.info.FieldLayout;
import org.openjdk.jol.layouters.HotSpotLayouter;

/** An instance of one class: how this JVM lays it out, and how large JOL expects it to be in others. Holds no class. */
final class InstanceLayout {
    /** JOL has one algorithm for every release from 15 on, so any of their numbers selects it. */
    private static final int JDK = 17;

    private final ObjectModel current;
    private final ClassLayout real;
    private final ClassData description;
    /** What JOL's simulation of this JVM misses, which is {@code @Contended} padding. Other models would have it too. */
    private final long unexplainedBytes;

    /** {@code measuredBytes} is 0 if there is no instance to measure: the object then ends with its last field. */
    InstanceLayout(ClassLayouts layouts, ObjectModel current, Class<?> type, int measuredBytes) {
        List<DeclaredField> fields = new ArrayList<>(
                measuredBytes > 0
                        ? DeclaredFields.instanceFields(type, measuredBytes)
                        : DeclaredFields.instanceFields(type));
        fields.addAll(InjectedFields.place(type, fields, measuredBytes > 0 ? measuredBytes : Integer.MAX_VALUE));
        int end = current.headerBytes();
        this.description = new ClassData(type.getName());
        for (DeclaredField field : fields) {
            end = Math.max(end, field.offset() + field.width());
            description.addField(ClassLayouts.describe(field));
        }
        DeclaredFields.hierarchy(type)
                .descendingIterator()
                .forEachRemaining(level -> description.addSuperClass(level.getName()));
        this.current = current;
        this.real = layouts.of(type, fields, Math.max(measuredBytes, (int) current.aligned(end)));
        this.unexplainedBytes = real.instanceSize() - simulate(current);
    }

    long bytes() {
        return real.instanceSize();
    }

    long paddingBytes() {
        return real.getLossesTotal();
    }

    long bytesUnder(ObjectModel model) {
        return model.equals(current) ? bytes() : model.aligned(simulate(model) + unexplainedBytes);
    }

    private long simulate(ObjectModel model) {
        return new HotSpotLayouter(model.forJol(), JDK).layout(description).instanceSize();
    }

    List<Slot> slots() {
        List<Slot> slots = new ArrayList<>(List.of(Slot.of(0, real.headerSize(), Slot.Kind.HEADER)));
        int end = real.headerSize();
        for (FieldLayout field : real.fields()) {
            int offset = (int) field.offset();
            int width = (int) field.size();
            if (offset > end) {
                slots.add(Slot.of(end, offset - end, Slot.Kind.PADDING));
            }
            slots.add(
                    field.name().equals(InjectedFields.NAME)
                            ? Slot.of(offset, width, Slot.Kind.INJECTED)
                            : new Slot(
                                    offset,
                                    width,
                                    Slot.Kind.FIELD,
                                    field.hostClass(),
                                    field.name(),
                                    field.typeClass()));
            end = offset + width;
        }
        if (bytes() > end) {
            slots.add(Slot.of(end, (int) bytes() - end, Slot.Kind.PADDING));
        }
        return slots;
    }
}
