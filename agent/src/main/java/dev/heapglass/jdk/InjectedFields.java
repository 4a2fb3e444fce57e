package dev.heapglass.jdk;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The fields that HotSpot adds to some JDK classes for its own use (javaClasses.hpp). Java cannot see them, so without this
 * list they would pass for padding. They serve only to account for space, and are never read.
 */
public final class InjectedFields {
    public static final String NAME = "(added by the VM)";

    private static final int JDK = Release.NUMBER;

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
            case "jdk.internal.reflect.ConstantPool" -> JDK < 26 ? "" : "L";
            case "java.lang.reflect.Field" -> JDK < 27 ? "" : "I";
            case "java.lang.invoke.CallSite" -> JDK < 21 ? "" : "JJ";
            case "java.lang.Thread" -> JDK < 21 ? "" : "JISB";
            case "java.lang.VirtualThread" -> JDK < 25 ? "" : "J";
            case "jdk.internal.vm.StackChunk" -> JDK < 25 ? "JLIB" : JDK < 26 ? "JLIBB" : "JLIBBBB";
            default -> "";
        };
    }

    /** Each in the first gap among {@code declared} that fits it. One that fits nowhere is not in this VM, and is left out. */
    public static List<DeclaredField> place(Class<?> type, List<DeclaredField> declared, int instanceBytes) {
        List<DeclaredField> placed = new ArrayList<>();
        BitSet taken = new BitSet();
        declared.forEach(field -> taken.set(field.offset(), field.offset() + field.width()));
        taken.set(0, Raw.HEADER_BYTES);
        for (Class<?> level : DeclaredFields.hierarchy(type)) {
            String letters = level.getClassLoader() == null ? of(level.getName()) : "";
            for (int i = 0; i < letters.length(); i++) {
                String descriptor = letters.charAt(i) == 'L' ? "Ljava/lang/Object;" : letters.substring(i, i + 1);
                int width = DeclaredField.width(descriptor);
                int offset = 0;
                while (!taken.get(offset, offset + width).isEmpty()) {
                    offset += width;
                }
                if (offset + width <= instanceBytes) {
                    taken.set(offset, offset + width);
                    placed.add(new DeclaredField(NAME, level.getName(), true, descriptor, false, offset));
                }
            }
        }
        return placed;
    }
}
