package dev.heapglass.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SystemMemoryTest {
    private static final long MB = 1 << 20;

    @TempDir
    private Path root;

    private void write(String file, Object... lines) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.write(root.resolve(file), Stream.of(lines).map(String::valueOf).toList());
    }

    private OptionalLong room() {
        return new SystemMemory(root.toFile()).roomBytes();
    }

    private void mountV2(String ownGroup) throws IOException {
        write("proc/meminfo", "MemTotal:       8388608 kB", "MemAvailable:   4194304 kB");
        write("proc/self/cgroup", "0::" + ownGroup);
        write(
                "proc/self/mountinfo",
                "21 1 8:1 / / rw - ext4 /dev/sda1 rw",
                "30 21 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate");
    }

    private void groupV2(String group, Object max, Object high, long current, String... stat) throws IOException {
        write("sys/fs/cgroup" + group + "/memory.max", max);
        write("sys/fs/cgroup" + group + "/memory.high", high);
        write("sys/fs/cgroup" + group + "/memory.current", current);
        write("sys/fs/cgroup" + group + "/memory.stat", (Object[]) stat);
    }

    @Test
    void withoutALimitTheMachineDecides() throws IOException {
        assertThat(room()).isEmpty();
        mountV2("/user.slice");
        groupV2("/user.slice", "max", "max", 900 * MB);
        assertThat(room()).hasValue(4096 * MB);
    }

    @Test
    void everyProcessInTheContainerCountsButNotItsUnmappedPageCache() throws IOException {
        mountV2("/");
        groupV2(
                "",
                1000 * MB,
                "max",
                900 * MB,
                "anon " + 600 * MB,
                "file_mapped " + 20 * MB,
                "inactive_file " + 200 * MB,
                "active_file " + 100 * MB);
        assertThat(room()).hasValue(380 * MB);
    }

    @Test
    void theTightestOfAllParentsAndOfMemoryHighDecides() throws IOException {
        mountV2("/pod/app");
        groupV2("/pod/app", 1000 * MB, "max", 500 * MB);
        groupV2("/pod", 1200 * MB, "max", 900 * MB);
        assertThat(room()).hasValue(300 * MB);
        groupV2("/pod/app", 1000 * MB, 600 * MB, 500 * MB);
        assertThat(room()).hasValue(100 * MB);
    }

    @Test
    void underV1AContainerSeesItsOwnGroupAtTheTopAndItsParentsLimitInTheStatistics() throws IOException {
        write("proc/meminfo", "MemAvailable:   4194304 kB");
        write("proc/self/cgroup", "5:cpu,cpuacct:/elsewhere", "4:memory:/docker/abc", "0::/");
        write(
                "proc/self/mountinfo",
                "40 30 0:35 /elsewhere /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu,cpuacct",
                "41 30 0:36 /docker/abc /sys/fs/cgroup/memory ro master:9 - cgroup cgroup rw,memory");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", 1000 * MB);
        write("sys/fs/cgroup/memory/memory.usage_in_bytes", 700 * MB);
        write("sys/fs/cgroup/memory/memory.stat", "inactive_file 1", "total_inactive_file " + 100 * MB);
        assertThat(room()).hasValue(400 * MB);

        write("sys/fs/cgroup/memory/memory.limit_in_bytes", 9223372036854771712L);
        write("sys/fs/cgroup/memory/memory.stat", "hierarchical_memory_limit " + 750 * MB);
        assertThat(room()).hasValue(50 * MB);
    }

    @Test
    void whatTheHeapCanStillGrowByIsNotSpare() {
        assertThat(SpareOffHeap.bytes(600 * MB, 750 * MB, 300 * MB)).isEqualTo(150 * MB);
    }

    @Test
    void aHeapThatIsAllowedMoreThanThereIsLeavesRoomForMarksAlone() {
        assertThat(SpareOffHeap.bytes(400 * MB, 1000 * MB, 480 * MB)).isEqualTo(28 * MB);
        assertThat(SpareOffHeap.bytes(10 * MB, 1000 * MB, 480 * MB)).isEqualTo(5 * MB);
    }
}
