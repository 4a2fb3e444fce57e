package dev.heapglass.build;

/** A method as bytecode names it. {@code signature} is its name and descriptor. */
record Member(String owner, String signature) {
    String name() {
        return signature.substring(0, signature.indexOf('('));
    }
}
