package dev.heapglass.build;

import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import net.bytebuddy.jar.asm.Type;

/**
 * The methods that can run, by rapid type analysis (Bacon and Sweeney, 1996): a virtual call reaches only the classes that
 * reachable code instantiates. Of reflection it knows one form, a method that is named beside its class's literal.
 */
final class ReachableMethods {
    private final Map<String, ClassSummary> classes;
    private final Map<String, Set<String>> supertypes = new HashMap<>();
    private final Set<Member> reached = new HashSet<>();
    private final Deque<Member> unread = new ArrayDeque<>();
    private final Set<String> instantiated = new HashSet<>();
    private final Set<Member> virtualCalls = new HashSet<>();

    /** Everything in the classes that {@code isRoot} accepts is taken to run. */
    ReachableMethods(Map<String, ClassSummary> classes, Predicate<String> isRoot) {
        this.classes = classes;
        classes.forEach((name, summary) -> {
            if (isRoot.test(name)) {
                instantiate(name);
                summary.methods.keySet().forEach(signature -> reach(new Member(name, signature)));
            }
        });
        while (!unread.isEmpty()) {
            while (!unread.isEmpty()) {
                read(unread.remove());
            }
            dispatch();
        }
    }

    boolean contains(Member method) {
        return reached.contains(method);
    }

    private void read(Member method) {
        ClassSummary.Uses uses =
                Objects.requireNonNull(methodsOf(method.owner()).get(method.signature()));
        initialise(method.owner());
        uses.initialised.forEach(this::initialise);
        uses.instantiated.forEach(this::instantiate);
        uses.directCalls.forEach(this::resolve);
        uses.virtualCalls.forEach(this::resolve);
        virtualCalls.addAll(uses.virtualCalls);
        for (String literal : uses.classLiterals) {
            initialise(literal);
            methodsOf(literal).keySet().stream()
                    .map(signature -> new Member(literal, signature))
                    .filter(named -> uses.strings.contains(named.name()))
                    .forEach(this::reach);
        }
    }

    private void dispatch() {
        Map<String, List<Member>> byOwner = virtualCalls.stream().collect(Collectors.groupingBy(Member::owner));
        for (String type : instantiated) {
            for (String supertype : supertypesOf(type)) {
                byOwner.getOrDefault(supertype, List.of()).forEach(call -> resolve(new Member(type, call.signature())));
            }
        }
    }

    /** Reaches the declaration in the nearest superclass. Failing that, any in an interface may be the one. */
    private void resolve(Member call) {
        for (String type = call.owner();
                classes.containsKey(type);
                type = classes.get(type).parents.get(0)) {
            if (reach(new Member(type, call.signature()))) {
                return;
            }
        }
        supertypesOf(call.owner()).forEach(type -> reach(new Member(type, call.signature())));
    }

    /** Returns whether the method is declared there. */
    private boolean reach(Member method) {
        boolean declared = methodsOf(method.owner()).containsKey(method.signature());
        if (declared && reached.add(method)) {
            unread.add(method);
        }
        return declared;
    }

    private void initialise(String type) {
        supertypesOf(type).forEach(supertype -> reach(new Member(supertype, "<clinit>()V")));
    }

    /** The JDK may call whatever its own types declare, and it finds an enum's constants by reflection. */
    private void instantiate(String type) {
        if (!classes.containsKey(type) || !instantiated.add(type)) {
            return;
        }
        for (String supertype : supertypesOf(type)) {
            reach(new Member(supertype, "values()[L" + supertype + ";"));
            if (!classes.containsKey(supertype)) {
                for (Method method : jdkMethodsOf(supertype)) {
                    virtualCalls.add(new Member(supertype, method.getName() + Type.getMethodDescriptor(method)));
                }
            }
        }
    }

    private static List<Method> jdkMethodsOf(String type) {
        List<Method> methods = new ArrayList<>();
        try {
            Class<?> named = Class.forName(type.replace('/', '.'), false, ClassLoader.getPlatformClassLoader());
            methods.addAll(List.of(named.getMethods()));
            for (Class<?> above = named; above != null; above = above.getSuperclass()) {
                methods.addAll(List.of(above.getDeclaredMethods()));
            }
        } catch (ClassNotFoundException optionalLibrary) {
            // Its subtypes cannot be loaded at run time either.
        }
        return methods;
    }

    private Map<String, ClassSummary.Uses> methodsOf(String type) {
        ClassSummary summary = classes.get(type);
        return summary == null ? Map.of() : summary.methods;
    }

    /** With the type itself, and as far as the first types outside the jar. */
    private Set<String> supertypesOf(String type) {
        Set<String> all = supertypes.get(type);
        if (all == null) {
            all = new HashSet<>(Set.of(type));
            ClassSummary summary = classes.get(type);
            for (String parent : summary == null ? List.<String>of() : summary.parents) {
                all.addAll(supertypesOf(parent));
            }
            supertypes.put(type, all);
        }
        return all;
    }
}
