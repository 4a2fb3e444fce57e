package dev.heapglass.base;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;

/** What the host is not using, right now. */
final class SpareMemory {
    private SpareMemory() {}

    /**
     * The room below the container's limit and in the machine. The JDK's figure for free memory counts the page cache as
     * used, so it is near zero on any server that has run for a while; on Linux the process's own share is used instead.
     */
    static long offHeap() {
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long limit = system.getTotalMemorySize();
        OptionalLong resident = procBytes("/proc/self/status", "VmRSS:");
        if (resident.isEmpty()) {
            return Math.max(system.getFreeMemorySize(), limit / 8);
        }
        return Math.min(
                limit - resident.getAsLong(),
                procBytes("/proc/meminfo", "MemAvailable:").orElse(limit));
    }

    private static OptionalLong procBytes(String file, String key) {
        try {
            for (String line : Files.readAllLines(Path.of(file), StandardCharsets.ISO_8859_1)) {
                if (line.startsWith(key)) {
                    return OptionalLong.of(1024
                            * Long.parseLong(line.substring(key.length())
                                    .replace("kB", "")
                                    .strip()));
                }
            }
            return OptionalLong.empty();
        } catch (IOException notLinux) {
            return OptionalLong.empty();
        }
    }
}
