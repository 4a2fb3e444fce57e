package dev.heapglass.jdk;

/**
 * A field as the VM laid it out. Holds no class.
 *
 * @param declaringClass as {@link Class#getName} gives it
 * @param inJdk whether that class is one of the JDK's
 * @param descriptor as in a class file: {@code I}, {@code [Ljava/lang/String;}
 * @param offset from the start of the instance, or of the declaring class's mirror for a static field
 */
public record DeclaredField(
        String name, String declaringClass, boolean inJdk, String descriptor, boolean isStatic, int offset) {
    public boolean isReference() {
        return descriptor.length() > 1;
    }

    /** The bytes that the field takes on this VM. */
    public int width() {
        return width(descriptor);
    }

    static int width(String descriptor) {
        return switch (descriptor) {
            case "Z", "B" -> 1;
            case "C", "S" -> 2;
            case "I", "F" -> 4;
            case "J", "D" -> 8;
            default -> Raw.REFERENCE_BYTES;
        };
    }

    /** The type as {@link Class#getTypeName} gives it: {@code int}, {@code java.lang.String[]}. */
    public String typeName() {
        return typeName(descriptor);
    }

    /** The same for any descriptor, and for the name of an array class. */
    public static String typeName(String descriptor) {
        int dimensions = 0;
        while (descriptor.charAt(dimensions) == '[') {
            dimensions++;
        }
        String element = switch (descriptor.charAt(dimensions)) {
            case 'Z' -> "boolean";
            case 'B' -> "byte";
            case 'C' -> "char";
            case 'S' -> "short";
            case 'I' -> "int";
            case 'F' -> "float";
            case 'J' -> "long";
            case 'D' -> "double";
            default ->
                descriptor.substring(dimensions + 1, descriptor.length() - 1).replace('/', '.');
        };
        return element + "[]".repeat(dimensions);
    }
}
