package com.sun.acme;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A host whose package looks like one of the JDK's. */
public final class Cache {
    private static final Cache INSTANCE = new Cache();

    private final List<byte[]> pages = new ArrayList<>();

    private Cache() {}

    public static void main(String[] args) throws IOException {
        for (int i = 0; i < 20_000; i++) {
            INSTANCE.pages.add(new byte[1000]);
        }
        fixture.walk.Commands.serve(line -> line);
    }
}
