package dev.heapglass.report;

import dev.heapglass.base.Units;
import dev.heapglass.graph.Graph;
import dev.heapglass.inspect.KeptGraph;
import dev.heapglass.leaks.Duplicates;
import dev.heapglass.leaks.Waste;
import dev.heapglass.values.LivePath;
import dev.heapglass.values.Reading;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Duplicate strings and arrays, and slack in collections. {@code bytes} is what all three waste. */
public record WasteReport(long bytes, long heapBytes, Copies strings, Copies arrays, HolderTable slack)
        implements GraphReport {
    /** {@code wasted} is every copy but one of each group. */
    public record Copies(HolderTable wasted, long groupCount, List<Group> groups) {}

    /** Equal objects, with one of them. {@code content} is null unless values are on. */
    public record Group(
            long copies,
            long wastedBytes,
            ObjectRow example,
            @Nullable Reading content) {}

    /** With the contents of the largest groups if there is a {@code path} to read them by. */
    public static WasteReport of(KeptGraph kept, int top, @Nullable LivePath path) {
        Waste waste = Waste.of(kept.analysis(), top);
        Copies strings = copies(kept, waste.strings(), path);
        Copies arrays = copies(kept, waste.arrays(), path);
        return new WasteReport(
                strings.wasted.bytes() + arrays.wasted.bytes() + waste.slack().bytes(),
                kept.analysis().dominators().retainedBytes(Graph.ROOT),
                strings,
                arrays,
                HolderTable.of(kept, waste.slack()));
    }

    private static Copies copies(KeptGraph kept, Duplicates duplicates, @Nullable LivePath path) {
        List<Group> groups = duplicates.largest().stream()
                .map(group -> new Group(
                        group.copies(),
                        group.wastedBytes(),
                        ObjectRow.of(kept, group.example()),
                        path == null ? null : Reading.ofContent(path, group.example(), group.hash())))
                .toList();
        return new Copies(HolderTable.of(kept, duplicates.byHolder()), duplicates.groupCount(), groups);
    }

    @Override
    public void print(Text text) {
        text.format("Waste: %s, %s of the live heap", Units.bytes(bytes), Units.percent(bytes, heapBytes));
        print(text, "Duplicate strings", strings);
        print(text, "Duplicate arrays", arrays);
        text.blank().format("Slack: %s in %s", Units.bytes(slack.bytes()), Plural.of(slack.count(), "collection"));
        slack.print(text, "unused", "collections");
    }

    private static void print(Text text, String title, Copies copies) {
        text.blank()
                .format(
                        "%s: %s in %s of %s",
                        title,
                        Units.bytes(copies.wasted.bytes()),
                        Plural.of(copies.wasted.count(), "repeat"),
                        Plural.of(copies.groupCount, "value"));
        copies.wasted.print(text, "wasted", "repeats");
        if (copies.groups.isEmpty()) {
            return;
        }
        Table table = new Table().right("wasted").right("copies").right("id").left("one of them");
        for (Group group : copies.groups) {
            String what = group.content == null ? group.example.description() : ValueText.spell(group.content);
            table.row(
                    Units.bytes(group.wastedBytes),
                    Units.count(group.copies),
                    group.example.id(),
                    what + " in " + group.example.heldBy());
        }
        text.blank().table(table);
    }
}
