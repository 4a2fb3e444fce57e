package sample;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import sample.shop.Shop;

/** The shop's load: a steady stream of real requests, nine views to one order, mostly of popular products. */
final class Customers implements Runnable {
    private final URI shop;
    private final long periodNanos;
    private final Random random = new Random(1);

    Customers(URI shop, int requestsPerSecond) {
        this.shop = shop;
        this.periodNanos = TimeUnit.SECONDS.toNanos(1) / requestsPerSecond;
    }

    @Override
    public void run() {
        while (!Thread.currentThread().isInterrupted()) {
            long started = System.nanoTime();
            try {
                visit();
            } catch (IOException e) {
                System.err.println("sample-app: a request failed: " + e);
            }
            LockSupport.parkNanos(started + periodNanos - System.nanoTime());
        }
    }

    private void visit() throws IOException {
        int product = (int) (Math.pow(random.nextDouble(), 4) * Shop.PRODUCTS);
        boolean buys = random.nextInt(10) == 0;
        URI target = shop.resolve((buys ? "/orders/" : "/products/") + product);
        HttpURLConnection connection = (HttpURLConnection) target.toURL().openConnection(Proxy.NO_PROXY);
        connection.setRequestMethod(buys ? "POST" : "GET");
        try (InputStream body = connection.getInputStream()) {
            body.readAllBytes();
        }
    }
}
