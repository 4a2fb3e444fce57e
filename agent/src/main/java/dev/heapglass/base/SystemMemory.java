package dev.heapglass.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.OptionalLong;

/**
 * What Linux says of the memory that this process may still take: in the machine, and under the limit of its cgroup and of
 * each parent. Other processes there count. The page cache does not, since the kernel takes it back. Files are read
 * through streams, because channels would use direct memory.
 */
public final class SystemMemory {
    /** The files of cgroup v1 and v2. */
    private record Version(List<String> limits, String usage, String statPrefix, String mappedKey) {}

    private static final Version V1 =
            new Version(List.of("memory.limit_in_bytes"), "memory.usage_in_bytes", "total_", "total_mapped_file");
    private static final Version V2 =
            new Version(List.of("memory.max", "memory.high"), "memory.current", "", "file_mapped");

    private final File root;

    /** @param root the folder that has {@code proc} and {@code sys} */
    public SystemMemory(File root) {
        this.root = root;
    }

    /** Empty on another system. */
    public OptionalLong roomBytes() {
        long room = kilobytes("proc/meminfo", "MemAvailable:").orElse(Long.MAX_VALUE);
        for (String mount : lines(new File(root, "proc/self/mountinfo"))) {
            room = Math.min(room, roomInMount(List.of(mount.split(" ", -1))));
        }
        return room == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(room);
    }

    /** The process's memory that is not backed by a file on disk. ZGC's heap is shared memory. */
    public long anonymousBytes() {
        return kilobytes("proc/self/status", "RssAnon:").orElse(0)
                + kilobytes("proc/self/status", "RssShmem:").orElse(0);
    }

    /** A line of mountinfo has the mounted cgroup fourth and the folder fifth, and after a dash the type and options. */
    private long roomInMount(List<String> mount) {
        int dash = mount.indexOf("-");
        if (dash < 5 || dash + 3 >= mount.size()) {
            return Long.MAX_VALUE;
        }
        boolean v2 = mount.get(dash + 1).equals("cgroup2");
        if (!v2 && !(mount.get(dash + 1).equals("cgroup") && listsMemory(mount.get(dash + 3)))) {
            return Long.MAX_VALUE;
        }
        File top = new File(root, mount.get(4));
        File own = new File(top, below(mount.get(3), ownGroup(v2)));
        long room = roomIn(top, v2 ? V2 : V1);
        for (File group = own; group != null && !group.equals(top); group = group.getParentFile()) {
            room = Math.min(room, roomIn(group, v2 ? V2 : V1));
        }
        return room;
    }

    private String ownGroup(boolean v2) {
        for (String line : lines(new File(root, "proc/self/cgroup"))) {
            String[] parts = line.split(":", 3);
            if (parts.length == 3 && (v2 ? parts[1].isEmpty() : listsMemory(parts[1]))) {
                return parts[2];
            }
        }
        return "";
    }

    /** A container may have only its own group mounted, under the name that the machine has for it. */
    private static String below(String mounted, String own) {
        return own.startsWith(mounted) && !own.contains("..") ? own.substring(mounted.length()) : "";
    }

    private static boolean listsMemory(String controllers) {
        return List.of(controllers.split(",", -1)).contains("memory");
    }

    private static long roomIn(File group, Version version) {
        List<String> stat = lines(new File(group, "memory.stat"));
        // Only v1 has this line. It includes the limits of parents that a container cannot see.
        long limit = number(stat, "hierarchical_memory_limit ").orElse(Long.MAX_VALUE);
        for (String file : version.limits) {
            limit = Math.min(limit, number(lines(new File(group, file)), "").orElse(Long.MAX_VALUE));
        }
        long cache = number(stat, version.statPrefix + "inactive_file ").orElse(0)
                + number(stat, version.statPrefix + "active_file ").orElse(0)
                - number(stat, version.mappedKey + " ").orElse(0);
        long usage = number(lines(new File(group, version.usage)), "").orElse(0);
        return limit == Long.MAX_VALUE ? limit : limit - Math.max(0, usage - Math.max(0, cache));
    }

    private OptionalLong kilobytes(String file, String key) {
        OptionalLong number = number(lines(new File(root, file)), key);
        return number.isEmpty() ? number : OptionalLong.of(number.getAsLong() * 1024);
    }

    /** The number after {@code key} on the first line that starts so. Empty for a word, such as {@code max}. */
    private static OptionalLong number(List<String> lines, String key) {
        for (String line : lines) {
            if (line.startsWith(key)) {
                try {
                    return OptionalLong.of(Long.parseLong(
                            line.substring(key.length()).replace("kB", "").strip()));
                } catch (NumberFormatException noLimit) {
                    return OptionalLong.empty();
                }
            }
        }
        return OptionalLong.empty();
    }

    private static List<String> lines(File file) {
        try (InputStream in = new FileInputStream(file)) {
            return List.of(new String(in.readAllBytes(), UTF_8).split("\n", -1));
        } catch (IOException absent) {
            return List.of();
        }
    }
}
