package dev.heapglass.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ClassPatternTest {
    @Test
    void agreesWithTheEquivalentRegex() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String glob = word(random, "a[$.**?");
            String name = word(random, "aa[$.");
            String regex = glob.chars()
                    .mapToObj(c -> c == '*' ? ".*" : c == '?' ? "." : Pattern.quote(Character.toString(c)))
                    .collect(joining());
            assertThat(new ClassPattern(glob).test(name))
                    .as("%s on %s", glob, name)
                    .isEqualTo(name.matches(regex));
        }
    }

    @Test
    void aCellPastedFromJmapNamesItsClass() {
        assertThat(ClassPattern.parse("[Ljava.lang.String; (java.base@17.0.15)"))
                .accepts("[Ljava.lang.String;")
                .rejects("java.lang.String");
    }

    private static String word(Random random, String letters) {
        return random.ints(random.nextInt(7), 0, letters.length())
                .mapToObj(i -> letters.substring(i, i + 1))
                .collect(joining());
    }
}
