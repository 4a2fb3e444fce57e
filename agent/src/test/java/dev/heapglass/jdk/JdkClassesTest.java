package dev.heapglass.jdk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("jdks")
class JdkClassesTest {
    @Test
    void theJdksClassesAreThoseOfItsModulesWhicheverLoaderDefinesThem() throws ClassNotFoundException {
        assertThat(List.of(
                        String.class, String[].class, java.sql.Date.class, Class.forName("com.sun.tools.javac.Main")))
                .allMatch(JdkClasses::isJdk);
        assertThat(JdkClasses.isJdk(JdkClassesTest.class)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "a.B$$Lambda$17/0x00007f01, a.B$$Lambda",
        "a.B$$Lambda/0x00007f01.arg$1, a.B$$Lambda.arg$1",
        "[La.B$1/0x00007f01;, [La.B$1;",
        "a.B$1, a.B$1"
    })
    void aHiddenClassLosesWhatDiffersFromRunToRun(String name, String steady) {
        assertThat(JdkClasses.withoutAddress(name)).isEqualTo(steady);
    }
}
