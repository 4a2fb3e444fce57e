package dev.heapglass.refs;

import dev.heapglass.jdk.ReferenceFields;
import dev.heapglass.jdk.ThreadFields;
import dev.heapglass.jdk.VmRoots;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The finalizer queue and the thread that empties it.
 *
 * @param threadState empty if there is no such thread, as with {@code --finalization=disabled}
 * @param frames of the {@code finalize} method that it is running, innermost first; empty if it is running none
 */
public record FinalizerStatus(long queueLength, Optional<Thread.State> threadState, List<String> frames) {

    static FinalizerStatus now() {
        Optional<Thread> thread = finalizerThread();
        return new FinalizerStatus(
                ReferenceFields.finalizerQueueLength(),
                thread.map(Thread::getState),
                thread.map(FinalizerStatus::framesOfFinalize).orElse(List.of()));
    }

    private static Optional<Thread> finalizerThread() {
        return Arrays.stream(VmRoots.threads())
                .filter(ThreadFields::runsFinalizers)
                .findFirst();
    }

    private static List<String> framesOfFinalize(Thread thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        int end = stack.length;
        while (end > 0 && !stack[end - 1].getMethodName().equals("finalize")) {
            end--;
        }
        return Arrays.stream(stack, 0, end).map(StackTraceElement::toString).toList();
    }
}
