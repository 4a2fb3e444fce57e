package dev.heapglass.stores;

import dev.heapglass.base.AgentThread;
import dev.heapglass.cards.Sites;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The frames on the platform threads' stacks at one moment. A frame keeps its code when its class is rewritten. */
final class RunningMethods {
    private final Set<Frame> frames = new HashSet<>();

    /** @param depth counted from the bottom of the stack */
    private record Frame(int thread, int depth, String className, String method) {}

    /** Costs one thread dump. */
    RunningMethods() {
        Thread.getAllStackTraces().forEach((thread, stack) -> {
            for (int i = 0; i < stack.length && !(thread instanceof AgentThread); i++) {
                frames.add(new Frame(
                        System.identityHashCode(thread),
                        stack.length - i,
                        stack[i].getClassName(),
                        stack[i].getMethodName()));
            }
        });
    }

    /** The names of the methods that have one of {@code sites}, and a frame in the same place now as then. */
    List<String> stillRunning(Sites sites) {
        Set<String> running = new HashSet<>();
        for (Frame frame : new RunningMethods().frames) {
            if (frames.contains(frame)) {
                running.add(frame.className() + "." + frame.method());
            }
        }
        Set<String> storing = new TreeSet<>();
        sites.forEachMethod(method -> {
            String name = method.className() + "." + method.name();
            if (running.contains(name)) {
                storing.add(name);
            }
        });
        return List.copyOf(storing);
    }
}
