package dev.heapglass.jdk;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.List;

/** The JDK's classes that reading, writing and closing an accepted socket need. */
public final class SocketClasses {
    private static final List<String> NAMES = List.of(
            "sun.nio.ch.IOStatus",
            "sun.nio.ch.NativeThread",
            "jdk.internal.event.SocketReadEvent",
            "jdk.internal.event.SocketWriteEvent");

    private SocketClasses() {}

    /** Loads them while there is room, so that a client can be refused when there is none. */
    public static void load() throws IOException {
        try (SocketChannel unconnected = SocketChannel.open()) {
            // Closing a registered socket reads this option.
            unconnected.getOption(StandardSocketOptions.SO_LINGER);
        }
        for (String name : NAMES) {
            try {
                Class.forName(name);
            } catch (ClassNotFoundException notInThisRelease) {
                // If it has another name, the first client loads it, for a few kilobytes.
            }
        }
    }
}
