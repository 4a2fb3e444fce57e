package dev.heapglass.cli;

/** Why a command failed, and the fix. The exit code is 1. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failure(String message) {
        super(message);
    }
}
