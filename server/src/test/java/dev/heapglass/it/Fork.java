package dev.heapglass.it;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How to start a {@link Host}: by default with the real jar as its agent, on a free port. */
public final class Fork {
    private final List<String> program;
    private final List<String> flags = new ArrayList<>();
    private final List<String> lateFlags = new ArrayList<>();
    private final List<String> arguments = new ArrayList<>();
    private final List<Path> classPath = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private Path agent = Jdk.HEAPGLASS_JAR;
    private String options = "port=0";
    private boolean withAgent = true;

    private Fork(String... program) {
        this.program = List.of(program);
    }

    /** A class path of the test classes alone, so the host sees neither heapglass's classes nor any library. */
    public static Fork main(Class<?> main) {
        return main(main.getName());
    }

    public static Fork main(String main) {
        return new Fork(main).classPath(List.of(Jdk.TEST_CLASSES));
    }

    public static Fork jar(Path jar) {
        return new Fork("-jar", jar.toString());
    }

    /** What follows the flags, such as {@code -p DIR -m app/Main}. */
    public static Fork program(String... program) {
        return new Fork(program);
    }

    /** JVM flags, before our {@code -javaagent}. */
    public Fork flags(String... flags) {
        return flags(List.of(flags));
    }

    public Fork flags(List<String> flags) {
        this.flags.addAll(flags);
        return this;
    }

    /** JVM flags after our {@code -javaagent}, for another agent that must start later. */
    public Fork flagsAfterAgent(String... flags) {
        lateFlags.addAll(List.of(flags));
        return this;
    }

    /** The agent's options. {@code port=0} is added unless they name a port. */
    public Fork options(String options) {
        this.options = options.matches("(.*,)?port=.*") ? options : "port=0," + options;
        return this;
    }

    public Fork args(String... arguments) {
        this.arguments.addAll(List.of(arguments));
        return this;
    }

    /** Adds to the class path; see {@link Jdk#jars}. */
    public Fork classPath(List<Path> entries) {
        classPath.addAll(entries);
        return this;
    }

    public Fork env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public Fork agentJar(Path jar) {
        agent = jar;
        return this;
    }

    public Fork withoutAgent() {
        withAgent = false;
        return this;
    }

    /** Returns at once; the host's methods wait for what they need. */
    public Host start() {
        return new Host(command(), environment);
    }

    /** Runs to the end, with nothing on stdin. */
    public Jdk.Result run() {
        return Jdk.run(environment, command());
    }

    public List<String> command() {
        List<String> command = new ArrayList<>(List.of(Jdk.tool("java")));
        command.add("-XX:ErrorFile=" + Jdk.TEST_CLASSES.resolveSibling("hs_err_pid%p.log"));
        command.add("-XX:-CreateCoredumpOnCrash");
        command.addAll(flags);
        if (withAgent) {
            command.add("-javaagent:" + agent + "=" + options);
        }
        command.addAll(lateFlags);
        if (!classPath.isEmpty()) {
            command.add("-cp");
            command.add(classPath.stream().map(Path::toString).collect(joining(File.pathSeparator)));
        }
        command.addAll(program);
        command.addAll(arguments);
        return command;
    }
}
