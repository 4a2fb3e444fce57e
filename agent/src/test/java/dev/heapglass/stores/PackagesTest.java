package dev.heapglass.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class PackagesTest {
    private static final Module APPLICATION = PackagesTest.class.getModule();
    private static final Module JAVA_BASE = Object.class.getModule();

    @Test
    void aNameCoversItsSubpackagesAndNestedClassesAlone() {
        Packages packages = new Packages(List.of("com.acme", "Main"));
        assertThat(List.of("com.acme.A", "com.acme.shop.B", "com.acmex.C", "com.D", "Main", "Main$1", "Mainly"))
                .filteredOn(name -> packages.includes(APPLICATION, name))
                .containsExactly("com.acme.A", "com.acme.shop.B", "Main", "Main$1");
    }

    @Test
    void theJdkIsRecordedOnlyWhenNamedAndNeverWhatTheHookRunsOn() {
        Packages all = new Packages(List.of());
        assertThat(all.includes(APPLICATION, "Main")).isTrue();
        assertThat(all.includes(APPLICATION, "com.sun.tools.acme.Main")).isTrue();
        assertThat(all.includes(JAVA_BASE, "java.util.HashMap")).isFalse();
        assertThat(all.includes(java.sql.Date.class.getModule(), "java.sql.Date"))
                .isFalse();

        Packages java = new Packages(List.of("java"));
        assertThat(java.includes(JAVA_BASE, "java.util.HashMap")).isTrue();
        assertThat(java.includes(JAVA_BASE, "java.lang.ref.Reference")).isFalse();
    }

    @Test
    void aBadNameIsRefusedWithTheFix() {
        for (String name : List.of("com/acme", "com.acme.*", "com..acme", "")) {
            assertThatThrownBy(() -> new Packages(List.of(name))).hasMessageContainingAll("'" + name + "'", "com.acme");
        }
        assertThatThrownBy(() -> new Packages(List.of("java.lang.ref"))).hasMessageContaining("cannot be recorded");
    }
}
