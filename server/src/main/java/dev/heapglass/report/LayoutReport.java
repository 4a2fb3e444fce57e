package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.layout.ClassSpace;
import dev.heapglass.layout.HeapLayout;
import dev.heapglass.layout.ObjectModel;
import dev.heapglass.layout.Slot;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A {@link HeapLayout} for people and for programs, showing the first {@code top} of {@code classes}. */
public record LayoutReport(HeapLayout heap, List<ClassSpace> classes, int top) {
    public Map<String, @Nullable Object> json() {
        return Json.object(
                "total",
                Json.object(
                        "instances", heap.total(ClassSpace::instances),
                        "bytes", heap.total(ClassSpace::bytes),
                        "headerBytes", heap.total(ClassSpace::headerBytes),
                        "paddingBytes", heap.total(ClassSpace::paddingBytes)),
                "models",
                IntStream.range(0, heap.models().size()).mapToObj(this::modelJson),
                "matched",
                classes.size(),
                "classes",
                shown());
    }

    private Map<String, @Nullable Object> modelJson(int index) {
        ObjectModel model = heap.models().get(index);
        Map<String, @Nullable Object> json = Json.members(model);
        json.putAll(Json.object("flags", model.flags(), "simulated", index > 0, "bytes", heapBytes(index)));
        return json;
    }

    /** The heap as a whole, then a row for each class. */
    public void writePadding(Text text) {
        writeHeap(text);
        Table table = new Table()
                .right("padding")
                .right("each")
                .right("instances")
                .right("bytes")
                .left("class");
        for (ClassSpace space : shown()) {
            table.row(
                    Units.bytes(space.paddingBytes()),
                    paddingOfOne(space),
                    Units.count(space.instances()),
                    Units.bytes(space.bytes()),
                    space.name());
        }
        text.blank().table(table);
        writeRest(text);
        text.line("For the fields of one: /layout?class=NAME");
    }

    /** The fields of each class, then the heap as a whole. */
    public void writeFields(Text text) {
        shown().forEach(space -> writeClass(space, text));
        writeRest(text);
        writeHeap(text);
    }

    private void writeClass(ClassSpace space, Text text) {
        text.line(space.loader() == null ? space.name() : space.name() + " (loader " + space.loader() + ")");
        Table slots = new Table().right("offset").right("size").left("type").left("content");
        for (Slot slot : space.slots()) {
            slots.row(slot.offset(), slot.bytes(), slot.type(), content(slot));
        }
        text.table(slots);
        if (space.instances() == 0) {
            text.line("No instance is alive, so the size is worked out from the fields.");
        } else {
            text.format(
                    "%s live, %s. Padding: %s B each, %s in all (%s).",
                    Units.count(space.instances()),
                    Units.bytes(space.bytes()),
                    paddingOfOne(space),
                    Units.bytes(space.paddingBytes()),
                    Units.percent(space.paddingBytes(), space.bytes()));
        }
        Table sizes = modelColumns().right("each").right("all").right("change");
        for (int i = 0; i < heap.models().size(); i++) {
            ObjectModel model = heap.models().get(i);
            long bytes = space.bytesByModel().get(i);
            sizes.row(
                    model.headerBytes(),
                    model.referenceBytes(),
                    model.alignment(),
                    space.instanceBytesByModel().isEmpty()
                            ? null
                            : space.instanceBytesByModel().get(i),
                    Units.bytes(bytes),
                    change(i, bytes, space.bytes()));
        }
        text.blank().table(sizes).blank();
    }

    private void writeHeap(Text text) {
        long bytes = heap.total(ClassSpace::bytes);
        long headers = heap.total(ClassSpace::headerBytes);
        long padding = heap.total(ClassSpace::paddingBytes);
        text.format(
                "The live heap is %s in %s objects. Headers take %s (%s) and padding %s (%s).",
                Units.bytes(bytes),
                Units.count(heap.total(ClassSpace::instances)),
                Units.bytes(headers),
                Units.percent(headers, bytes),
                Units.bytes(padding),
                Units.percent(padding, bytes));
        Table table = modelColumns().right("heap").right("change").left("flags");
        for (int i = 0; i < heap.models().size(); i++) {
            ObjectModel model = heap.models().get(i);
            table.row(
                    model.headerBytes(),
                    model.referenceBytes(),
                    model.alignment(),
                    Units.bytes(heapBytes(i)),
                    change(i, heapBytes(i), bytes),
                    model.flags().isEmpty() ? "(the defaults)" : String.join(" ", model.flags()));
        }
        text.blank().table(table);
        text.line(
                "Other JVMs are simulated. Compact headers need JDK 25; ZGC and heaps of 32 GB have 8-byte references.");
    }

    private void writeRest(Text text) {
        if (classes.size() > top) {
            text.format("%s more classes; top=%d shows all.", Units.count(classes.size() - top), classes.size());
        }
    }

    private List<ClassSpace> shown() {
        return classes.subList(0, Math.min(top, classes.size()));
    }

    private long heapBytes(int model) {
        return heap.total(space -> space.bytesByModel().get(model));
    }

    private static Table modelColumns() {
        return new Table().right("header").right("reference").right("alignment");
    }

    private static String change(int model, long bytes, long now) {
        if (model == 0) {
            return "this JVM";
        }
        return now == 0 ? "" : String.format(Locale.ROOT, "%+.1f%%", 100.0 * (bytes - now) / now);
    }

    /** A mean where instances differ. */
    private static String paddingOfOne(ClassSpace space) {
        long padding = space.paddingBytes();
        return padding % space.instances() == 0
                ? Long.toString(padding / space.instances())
                : String.format(Locale.ROOT, "%.1f", (double) padding / space.instances());
    }

    private static String content(Slot slot) {
        return switch (slot.kind()) {
            case HEADER -> "(header)";
            case LENGTH -> "(length)";
            case INJECTED -> "(added by the VM)";
            case PADDING -> "(padding)";
            case ELEMENTS -> "(each element)";
            case FIELD -> {
                String declaring = String.valueOf(slot.declaringClass());
                yield declaring.substring(declaring.lastIndexOf('.') + 1) + "." + slot.name();
            }
        };
    }
}
