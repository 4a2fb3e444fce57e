package sample;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import sample.leak.Leaks;
import sample.shop.Shop;

/** A small shop that serves HTTP on loopback and is its own customer. It is set up by system properties. */
public final class SampleApp {
    private static final int WORKERS = 4;
    private static final String USAGE =
            "usage: java [-Dsample.port=8080] [-Dsample.load=200] [-Dsample.leaks=NAME,...] -jar sample-app.jar";

    private SampleApp() {}

    public static void main(String[] args) {
        try {
            if (args.length > 0) {
                throw new IllegalArgumentException("unexpected argument '" + args[0] + "'");
            }
            URI address = start(number("sample.port", 8080, 65_535), number("sample.load", 200, 100_000));
            System.out.println("sample-app: listening on " + address);
        } catch (IllegalArgumentException e) {
            System.err.println("sample-app: " + e.getMessage() + "\n" + USAGE);
            System.exit(2);
        } catch (IOException e) {
            System.err.println("sample-app: cannot listen: " + e.getMessage() + ". -Dsample.port=0 takes a free port");
            System.exit(1);
        }
    }

    private static URI start(int port, int requestsPerSecond) throws IOException {
        Leaks leaks = new Leaks();
        for (String name : System.getProperty("sample.leaks", "").split(",", -1)) {
            if (!name.isBlank()) {
                leaks.set(name.strip(), true);
            }
        }
        Shop shop = new Shop();
        // Makes the shop's tables old, as they are in a service that has run for a while.
        System.gc();

        System.setProperty("sun.net.httpserver.nodelay", "true");
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        HttpServer server = HttpServer.create(new InetSocketAddress(loopback, port), 0);
        AtomicInteger workers = new AtomicInteger();
        server.setExecutor(Executors.newFixedThreadPool(
                WORKERS, task -> new Thread(task, "shop-worker-" + workers.incrementAndGet())));
        server.createContext("/", new Routes(shop, leaks));
        server.start();

        URI address = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        if (requestsPerSecond > 0) {
            new Thread(new Customers(address, requestsPerSecond), "customers").start();
        }
        return address;
    }

    private static int number(String property, int usual, int most) {
        String text = System.getProperty(property, String.valueOf(usual));
        if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) > most) {
            throw new IllegalArgumentException(property + " must be from 0 to " + most + ", not '" + text + "'");
        }
        return Integer.parseInt(text);
    }
}
