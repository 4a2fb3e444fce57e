package dev.heapglass.jdk;

import java.util.regex.Pattern;

/** The classes and fields that the JDK's collections are built from. Only the JDK can define a class in {@code java.*}. */
public final class CollectionParts {
    public static final String THREAD_LOCAL_MAP = "java.lang.ThreadLocal$ThreadLocalMap";
    public static final String THREAD_LOCAL_ENTRY = THREAD_LOCAL_MAP + "$Entry";

    private static final Pattern NODE_NAME =
            Pattern.compile("java\\.util\\.[\\w.]*(Map|List|Queue|Deque|Hashtable)\\$\\w*(Node|Entry|TreeBin|Index)");

    /** What a field of type {@code Object} holds, in a collection or in one of its nodes. */
    public enum Content {
        KEY,
        VALUE,
        ELEMENT,
        OTHER
    }

    private CollectionParts() {}

    public static boolean isNode(String className) {
        return className.equals(THREAD_LOCAL_ENTRY)
                || (className.startsWith("java.util.")
                        && NODE_NAME.matcher(className).matches());
    }

    public static Content contentOf(DeclaredField field) {
        return switch (field.name()) {
            case "key", "k", "k0" -> Content.KEY;
            case "value", "val", "v", "v0" -> Content.VALUE;
            case "item", "element", "e0", "e1" -> Content.ELEMENT;
            default -> Content.OTHER;
        };
    }
}
