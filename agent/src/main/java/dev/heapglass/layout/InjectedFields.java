package dev.heapglass.layout;

import dev.heapglass.vm.DeclaredField;
import dev.heapglass.vm.DeclaredFields;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The fields that HotSpot adds to some JDK classes for its own use (javaClasses.hpp). Java cannot see them, so without this
 * list they would pass for padding. They serve only to account for space, and are never read.
 */
final class InjectedFields {
    static final String NAME = "(added by the VM)";

    private static final int JDK = Runtime.version().feature();

    private InjectedFields() {}

    /** One letter for each field, widest first: L is a reference, and the others are as in descriptors. */
    private static String of(String className) {
        return switch (className) {
            case "java.lang.String", "java.lang.InternalError" -> "B";
            case "java.lang.StackFrameInfo" -> "S";
            case "java.lang.ClassLoader", "java.lang.Module", "java.lang.invoke.MemberName" -> "J";
            case "java.lang.Class" -> JDK < 21 ? "JJLLLII" : JDK < 25 ? "JJLLLLII" : "JJLLII";
            case "java.lang.invoke.ResolvedMethodName" -> JDK < 25 ? "JL" : "J";
            case "java.lang.invoke.MethodHandleNatives$CallSiteContext" -> "JJ";
            case "java.lang.invoke.CallSite" -> JDK < 21 ? "" : "JJ";
            case "java.lang.Thread" -> JDK < 21 ? "" : "JISB";
            case "java.lang.VirtualThread" -> JDK < 25 ? "" : "J";
            case "jdk.internal.vm.StackChunk" -> JDK < 25 ? "JLIB" : "JLIBB";
            default -> "";
        };
    }

    /** Each in the first gap among {@code declared} that fits it. One that fits nowhere is not in this VM, and is left out. */
    static List<DeclaredField> place(Class<?> type, List<DeclaredField> declared, int instanceBytes) {
        List<DeclaredField> placed = new ArrayList<>();
        BitSet taken = new BitSet();
        declared.forEach(field -> taken.set(field.offset(), field.offset() + field.width()));
        taken.set(0, DeclaredFields.headerBytes());
        for (Class<?> level : InstanceLayout.hierarchy(type)) {
            String letters = level.getClassLoader() == null ? of(level.getName()) : "";
            for (int i = 0; i < letters.length(); i++) {
                String descriptor = letters.charAt(i) == 'L' ? "Ljava/lang/Object;" : letters.substring(i, i + 1);
                int width = new DeclaredField(NAME, level.getName(), descriptor, false, 0).width();
                int offset = 0;
                while (!taken.get(offset, offset + width).isEmpty()) {
                    offset += width;
                }
                if (offset + width <= instanceBytes) {
                    taken.set(offset, offset + width);
                    placed.add(new DeclaredField(NAME, level.getName(), descriptor, false, offset));
                }
            }
        }
        return placed;
    }
}
