package dev.heapglass.cli;

import com.sun.tools.attach.VirtualMachine;
import com.sun.tools.attach.VirtualMachineDescriptor;
import dev.heapglass.base.Refusal;
import dev.heapglass.launch.Options;
import dev.heapglass.launch.Status;
import dev.heapglass.report.ComparisonReport;
import dev.heapglass.report.Table;
import dev.heapglass.report.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The subcommands. Results go to stdout, and all else to stderr. */
@Command(
        name = "java -jar heapglass.jar",
        description = "Inspects a live JVM's heap without stopping it.",
        footer = "%nTo start with the service: java -javaagent:heapglass.jar[=key=value,...] ...",
        synopsisSubcommandLabel = "COMMAND",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT)
final class Commands {
    private static final String PID = "The JVM's process id.";
    private static final String TOKEN = "The token, if not in the file that the agent read.";
    private static final int COMMAND_CHARS = 100;

    private final Text out = new Text(System.out);

    @Command(description = "Lists the JVMs that can be attached to.")
    void list() {
        Table table = new Table().right("pid").left("agent").left("command");
        VirtualMachine.list().stream()
                .filter(vm -> pidOf(vm) != ProcessHandle.current().pid())
                .sorted(Comparator.comparingLong(Commands::pidOf))
                .forEach(vm -> table.row(
                        vm.id(),
                        new JvmProcess(pidOf(vm))
                                .runsAgent()
                                .map(runs -> runs ? "yes" : "no")
                                .orElse("?"),
                        vm.displayName().substring(0, Math.min(vm.displayName().length(), COMMAND_CHARS))));
        out.table(table);
    }

    @Command(description = "Starts the agent in a running JVM, and prints its URL.")
    void attach(
            @Parameters(paramLabel = "PID", description = PID) long pid,
            @Parameters(
                            paramLabel = "key=value,...",
                            arity = "0..1",
                            defaultValue = "",
                            description = "The agent's options, as port=0,stacks=true.")
                    String given)
            throws IOException {
        String options = checked(given);
        try (Target target = new Target(pid)) {
            String url = target.url().orElse(null);
            if (url == null) {
                url = target.start(options);
            } else if (!options.isEmpty()
                    && !options.equals(target.status(Status.OPTIONS).orElse(""))) {
                Main.tell("already running, with other options: to change them, 'stop' it first");
            }
            out.line(url);
        }
    }

    @Command(description = "Closes the agent's port, ends its threads and restores the JVM's bytecode.")
    void stop(@Parameters(paramLabel = "PID", description = PID) long pid) throws IOException {
        try (Target target = new Target(pid)) {
            if (target.url().isPresent()) {
                target.stop();
            } else {
                Main.tell("not running in JVM " + pid + ", so there is nothing to stop");
            }
        }
    }

    @Command(description = "Prints our histogram beside the VM's own, which pauses the JVM for a full GC.")
    void compare(
            @Parameters(paramLabel = "PID", description = PID) long pid,
            @Option(
                            names = "--top",
                            paramLabel = "N",
                            defaultValue = "" + ComparisonReport.DEFAULT_TOP,
                            description = "How many differences to show (${DEFAULT-VALUE}).")
                    int top,
            @Option(names = "--token-file", paramLabel = "FILE", description = TOKEN) @Nullable Path tokenFile)
            throws IOException, InterruptedException {
        if (top < 1) {
            throw usage("bad value '" + top + "' for --top: use 1 or more");
        }
        try (Target target = new Target(pid);
                Visit visit = new Visit(target)) {
            Main.tell("the VM's own histogram will pause JVM " + pid + " for a full GC");
            Compare.run(target, visit.client(tokenFile), top, out);
        }
    }

    @Command(description = "Prints an endpoint's reply, showing progress meanwhile. Ctrl-C cancels its walk.")
    void get(
            @Parameters(paramLabel = "PID", description = PID) long pid,
            @Parameters(
                            paramLabel = "PATH",
                            arity = "0..1",
                            defaultValue = "/",
                            description = "As '/histogram?top=20'.")
                    String path,
            @Option(names = "--token-file", paramLabel = "FILE", description = TOKEN) @Nullable Path tokenFile)
            throws IOException, InterruptedException {
        try (Target target = new Target(pid);
                InputStream reply = ProgressLine.get(target.client(tokenFile), path)) {
            byte[] buffer = new byte[8192];
            // checkError flushes, and ends a stream whose reader has gone.
            for (int n = reply.read(buffer); n >= 0; n = System.out.checkError() ? -1 : reply.read(buffer)) {
                System.out.write(buffer, 0, n);
            }
        }
    }

    @Command(description = "Cancels the running walk, whoever asked for it.")
    void cancel(
            @Parameters(paramLabel = "PID", description = PID) long pid,
            @Option(names = "--token-file", paramLabel = "FILE", description = TOKEN) @Nullable Path tokenFile)
            throws IOException {
        try (Target target = new Target(pid)) {
            out.line(target.client(tokenFile).text("DELETE", "/progress"));
        }
    }

    /** Refuses bad options before the JVM is touched, and resolves files here, since the JVM has its own directory. */
    private String checked(String options) {
        try {
            Options.parse(options, true);
        } catch (Refusal refusal) {
            throw usage(String.valueOf(refusal.getMessage()));
        }
        StringJoiner absolute = new StringJoiner(",");
        new TreeMap<>(Options.split(options))
                .forEach((key, value) -> absolute.add(key + "="
                        + (Options.FILES.contains(key) ? Path.of(value).toAbsolutePath() : value)));
        return absolute.toString();
    }

    private ParameterException usage(String message) {
        return new ParameterException(new CommandLine(this), message);
    }

    private static long pidOf(VirtualMachineDescriptor vm) {
        return Long.parseLong(vm.id());
    }
}
