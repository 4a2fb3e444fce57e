package dev.heapglass.jdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CheckedFieldsTest {
    private final CheckedFields fields = new CheckedFields();

    private record Mixed(long number, String first, int small, String second) {
        static final String STATIC = "static";
    }

    private List<Integer> referenceOffsets(Object holder, int from) {
        return IntStream.range(from, from + 1024)
                .filter(offset -> fields.hasReferenceAt(holder, offset))
                .boxed()
                .toList();
    }

    @Test
    void ofAllOffsetsOnlyThoseOfReferenceFieldsCanBeRead() {
        Mixed mixed = new Mixed(-1, "first", -1, "second");
        assertThat(referenceOffsets(mixed, -8))
                .<Object>extracting(offset -> fields.referenceAt(mixed, offset))
                .containsExactlyInAnyOrder("first", "second");
        assertThat(referenceOffsets(Mixed.class, DeclaredFields.mirrorBaseBytes()))
                .<Object>extracting(offset -> fields.referenceAt(Mixed.class, offset))
                .containsExactly(Mixed.STATIC);
        assertThat(referenceOffsets(new long[200], -8)).isEmpty();
        assertThatThrownBy(() -> fields.referenceAt(mixed, (int) Raw.UNSAFE.objectFieldOffset(Mixed.class, "number")))
                .isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void theCollectorsOwnFieldIsNeverRead() {
        WeakReference<String> reference = new WeakReference<>("referent");
        assertThat(fields.hasReferenceAt(reference, (int) Raw.UNSAFE.objectFieldOffset(Reference.class, "discovered")))
                .isFalse();
        assertThat(CheckedFields.readAll(reference).keySet())
                .extracting(DeclaredField::name)
                .containsExactlyInAnyOrder("referent", "queue", "next");
    }
}
