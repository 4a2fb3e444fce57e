package dev.heapglass.api;

import java.util.function.Predicate;

/** A class name as jmap prints it, or a glob in which {@code *} is any text and {@code ?} any one character. */
public record ClassPattern(String text) implements Predicate<String> {
    /** Drops the module that jmap prints after a name, so that a whole cell can be pasted. */
    static ClassPattern parse(String text) {
        int module = text.endsWith(")") ? text.lastIndexOf(" (") : -1;
        return new ClassPattern((module < 0 ? text : text.substring(0, module)).strip());
    }

    /** Goes back only to the last star, so that no pattern takes more than quadratic time, as a regex could. */
    @Override
    public boolean test(String name) {
        int at = 0;
        int star = -1;
        int starEnd = 0;
        for (int i = 0; i < name.length(); ) {
            int wanted = at < text.length() ? text.charAt(at) : -1;
            if (wanted == '*') {
                star = at++;
                starEnd = i;
            } else if (wanted == '?' || wanted == name.charAt(i)) {
                at++;
                i++;
            } else if (star >= 0) {
                at = star + 1;
                i = ++starEnd;
            } else {
                return false;
            }
        }
        while (at < text.length() && text.charAt(at) == '*') {
            at++;
        }
        return at == text.length();
    }

    @Override
    public String toString() {
        return text;
    }
}
