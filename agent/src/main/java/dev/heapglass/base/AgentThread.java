package dev.heapglass.base;

/** A thread of ours: a named daemon that inherits nothing from the host, and that the views of holders leave out. */
public final class AgentThread extends Thread {
    public AgentThread(String role, Runnable task) {
        super(topGroup(), task, "heapglass-" + role, 0, false);
        setDaemon(true);
        setContextClassLoader(AgentThread.class.getClassLoader());
        // The host's default handler may exit the JVM.
        setUncaughtExceptionHandler(new OneLine());
    }

    private static ThreadGroup topGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    private static final class OneLine implements UncaughtExceptionHandler {
        @Override
        public void uncaughtException(Thread thread, Throwable failure) {
            System.err.println("heapglass: " + thread.getName() + " ended: " + failure);
        }
    }
}
