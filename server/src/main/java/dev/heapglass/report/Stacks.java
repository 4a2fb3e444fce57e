package dev.heapglass.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heapglass.retention.Flame;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;

/** A flame graph as profilers see one: a stack of names for each frame, with what is at that frame itself. */
public final class Stacks {
    /** The frame that stands for the children that were left out, so that totals stay exact. */
    static final String OMITTED = "(smaller paths)";

    private Stacks() {}

    interface Visitor {
        /** {@code names} runs from the root to the leaf, has no control character, and is valid only during the call. */
        void stack(List<String> names, long objects, long bytes) throws IOException;
    }

    static void forEach(Flame flame, Visitor visitor) throws IOException {
        visit(flame, new ArrayList<>(), visitor);
    }

    private static void visit(Flame frame, List<String> names, Visitor visitor) throws IOException {
        int depth = names.size();
        if (frame.step() != null) {
            names.add(Text.safe(frame.name()));
            visitor.stack(names, frame.count(), frame.bytes());
        }
        for (Flame child : frame.children()) {
            visit(child, names, visitor);
        }
        if (frame.omittedBytes() > 0) {
            names.add(OMITTED);
            visitor.stack(names, frame.omittedCount(), frame.omittedBytes());
        }
        names.subList(depth, names.size()).clear();
    }

    /** A line for each stack: {@code root;child;leaf BYTES}. The format has no quoting, so a name's semicolon is spelt out. */
    public static void writeCollapsed(Flame flame, OutputStream out) throws IOException {
        Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        forEach(flame, (names, objects, bytes) -> {
            for (int i = 0; i < names.size(); i++) {
                writer.append(i == 0 ? "" : ";").append(names.get(i).replace(";", "\\u003b"));
            }
            writer.append(" " + bytes + "\n");
        });
        writer.close();
    }
}
