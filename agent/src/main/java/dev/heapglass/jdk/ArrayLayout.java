package dev.heapglass.jdk;

import java.util.stream.Stream;

/** Where the elements of an array lie. All arrays of references have one layout, that of {@code Object[]}. */
public record ArrayLayout(Class<?> type, int baseOffset, int elementBytes) {
    private static final ArrayLayout[] ALL = Stream.<Class<?>>of(
                    byte[].class,
                    Object[].class,
                    int[].class,
                    char[].class,
                    long[].class,
                    short[].class,
                    double[].class,
                    float[].class,
                    boolean[].class)
            .map(type -> new ArrayLayout(type, Raw.arrayBaseOffset(type), Raw.arrayElementBytes(type)))
            .toArray(ArrayLayout[]::new);

    public static ArrayLayout of(Object array) {
        for (ArrayLayout layout : ALL) {
            if (layout.type.isInstance(array)) {
                return layout;
            }
        }
        throw new IllegalArgumentException("not an array");
    }

    /** The size of such an array. */
    public long bytes(long length) {
        return VmFlags.aligned(baseOffset + elementBytes * length);
    }
}
