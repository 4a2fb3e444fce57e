package dev.heapglass.stores;

import dev.heapglass.base.Refusal;
import dev.heapglass.jdk.JdkClasses;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The classes whose stores are recorded.
 *
 * @param names each with its subpackages, and a class's name with its nested classes; none for all application classes
 */
public record Packages(List<String> names) {
    private static final int MAX_NAMES = 256;
    private static final Pattern IDENTIFIER =
            Pattern.compile("\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*");

    /** The hook runs on these, or they switch threads under it. */
    private static final List<String> NEVER = List.of("java.lang", "jdk.internal", "dev.heapglass");

    /** @throws Refusal if a name is not a package's, or is one that cannot be recorded */
    public Packages {
        if (names.size() > MAX_NAMES) {
            throw invalid(
                    "name at most " + MAX_NAMES + " packages, not " + names.size() + "; each includes its subpackages");
        }
        for (String name : names) {
            for (String part : name.split("\\.", -1)) {
                if (!IDENTIFIER.matcher(part).matches()) {
                    throw invalid("'" + name + "' is not a package name; write it as com.acme, which includes its"
                            + " subpackages, and put ; between packages");
                }
            }
            if (covers(NEVER, name)) {
                throw invalid("the stores of " + name + " cannot be recorded, because the recorder itself runs on it;"
                        + " other JDK packages, such as java.util, can");
            }
        }
        names = names.stream().distinct().sorted().toList();
    }

    /** What is on the boot class path belongs to other agents, so it is not among all application classes. */
    boolean includes(Module module, String className) {
        if (covers(NEVER, className)) {
            return false;
        }
        return names.isEmpty()
                ? module.getClassLoader() != null && !JdkClasses.isJdk(module)
                : covers(names, className);
    }

    private static boolean covers(List<String> prefixes, String name) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)
                    && (name.length() == prefix.length()
                            || name.charAt(prefix.length()) == '.'
                            || name.charAt(prefix.length()) == '$')) {
                return true;
            }
        }
        return false;
    }

    private static Refusal invalid(String message) {
        return new Refusal(Refusal.Kind.INVALID, message);
    }

    @Override
    public String toString() {
        return names.isEmpty() ? "all application classes" : String.join(";", names);
    }
}
