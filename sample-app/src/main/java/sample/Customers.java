package sample;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import sample.shop.Shop;

/** The shop's load: a steady stream of real requests, nine views to one order, mostly of popular products. */
final class Customers implements Runnable {
    private final URI shop;
    private final long periodNanos;
    private final Random random = new Random(1);
    /** Not HttpURLConnection: on JDK 17 its streams have finalizers, and would pile up without bound behind a stuck one. */
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .executor(Runnable::run)
            .build();

    Customers(URI shop, int requestsPerSecond) {
        this.shop = shop;
        this.periodNanos = TimeUnit.SECONDS.toNanos(1) / requestsPerSecond;
    }

    @Override
    public void run() {
        while (true) {
            long started = System.nanoTime();
            try {
                visit();
            } catch (IOException e) {
                System.err.println("sample-app: a request failed: " + e);
            } catch (InterruptedException e) {
                return;
            }
            LockSupport.parkNanos(started + periodNanos - System.nanoTime());
        }
    }

    private void visit() throws IOException, InterruptedException {
        int product = (int) (Math.pow(random.nextDouble(), 4) * Shop.PRODUCTS);
        boolean buys = random.nextInt(10) == 0;
        URI target = shop.resolve((buys ? "/orders/" : "/products/") + product);
        HttpRequest request = HttpRequest.newBuilder(target)
                .method(buys ? "POST" : "GET", BodyPublishers.noBody())
                .build();
        client.send(request, BodyHandlers.discarding());
    }
}
