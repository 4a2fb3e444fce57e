package dev.heapglass.layout;

import dev.heapglass.jdk.Release;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jol.datamodel.DataModel;
import org.openjdk.jol.datamodel.Model64;
import org.openjdk.jol.datamodel.Model64_Lilliput;

/** The three widths that decide the size of every object in a JVM. */
public record ObjectModel(int headerBytes, int referenceBytes, int alignment) {
    private static final int COMPACT_HEADER_BYTES = 8;
    private static final int USUAL_HEADER_BYTES = 12;

    /** The models that a what-if covers. */
    public static final List<ObjectModel> CHOICES = List.of(
            new ObjectModel(USUAL_HEADER_BYTES, 4, 8),
            new ObjectModel(COMPACT_HEADER_BYTES, 4, 8),
            new ObjectModel(USUAL_HEADER_BYTES, 4, 16),
            new ObjectModel(USUAL_HEADER_BYTES, 8, 8),
            new ObjectModel(COMPACT_HEADER_BYTES, 8, 8));

    /** The flags that choose this model, where they differ from this release's defaults for a heap below 32 GB. */
    public List<String> flags() {
        return Stream.of(
                        (headerBytes == COMPACT_HEADER_BYTES) == Release.COMPACT_HEADERS_BY_DEFAULT
                                ? ""
                                : Release.COMPACT_HEADERS_BY_DEFAULT
                                        ? "-XX:-UseCompactObjectHeaders"
                                        : "-XX:+UseCompactObjectHeaders",
                        headerBytes > USUAL_HEADER_BYTES ? "-XX:-UseCompressedClassPointers" : "",
                        referenceBytes == 8 ? "-XX:-UseCompressedOops" : "",
                        alignment > 8 ? "-XX:ObjectAlignmentInBytes=" + alignment : "")
                .filter(flag -> !flag.isEmpty())
                .toList();
    }

    long aligned(long bytes) {
        return (bytes + alignment - 1) & -alignment;
    }

    /** Padding before the first element of a wide type is left out: it never changes the aligned size. */
    long arrayBytes(long elementBytes) {
        return aligned(headerBytes + Integer.BYTES + elementBytes);
    }

    DataModel forJol() {
        return headerBytes == COMPACT_HEADER_BYTES
                ? new Model64_Lilliput(referenceBytes == 4, alignment, false)
                : new Model64(referenceBytes == 4, headerBytes == USUAL_HEADER_BYTES, alignment);
    }
}
