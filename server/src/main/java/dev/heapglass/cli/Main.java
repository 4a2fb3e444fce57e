package dev.heapglass.cli;

import dev.heapglass.base.Refusal;
import dev.heapglass.launch.Version;
import dev.heapglass.report.Text;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;

/** The command line. Exit codes: 0 done, 1 failed, 2 wrong usage. */
public final class Main {
    /** Set when Ctrl-C stops the agent under a command, whose failure is then no news. */
    static volatile boolean interrupted;

    private Main() {}

    public static void main(String[] arguments) {
        if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
            tell("this runtime lacks the module jdk.attach: use the java of a full JDK");
            System.exit(ExitCode.SOFTWARE);
        }
        CommandLine commands = new CommandLine(new Commands()).setExpandAtFiles(false);
        commands.getCommandSpec().version("heapglass " + Version.get());
        commands.setParameterExceptionHandler((failure, given) -> {
            if (given.length == 0) {
                commands.usage(System.err);
            } else {
                tell(failure.getMessage() + " (see --help)");
            }
            return ExitCode.USAGE;
        });
        commands.setExecutionExceptionHandler((failure, command, parsed) -> {
            if (interrupted) {
                return ExitCode.SOFTWARE;
            }
            tell(
                    failure instanceof Failure || failure instanceof Refusal
                            ? String.valueOf(failure.getMessage())
                            : "lost touch with the JVM: " + failure);
            return ExitCode.SOFTWARE;
        });
        System.exit(commands.execute(arguments));
    }

    static void tell(String message) {
        System.err.println("heapglass: " + Text.safe(message));
    }
}
