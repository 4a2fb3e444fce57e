package dev.heapglass.jdk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("jdks")
class JdkFieldTest {
    @Test
    void everyFeatureIsOn() {
        assertThat(Feature.notes()).isEmpty();
    }

    /** The VM's own field table is the truth here. The look-up uses reflection. */
    @ParameterizedTest
    @EnumSource(JdkField.class)
    void everyFieldOfThisReleaseIsWhereTheVmHasIt(JdkField field) {
        assertThat(field.isUsable()).isEqualTo(field.isInThisRelease());
        if (field.isInThisRelease()) {
            int offset = (int) field.offset();
            assertThat(Stream.of(
                            DeclaredFields.instanceFieldAt(field.declarer(), offset),
                            DeclaredFields.staticFieldAt(field.declarer(), offset)))
                    .anyMatch(found -> found != null && found.name().equals(field.fieldName()));
        }
    }
}
