package sample.shop;

import java.lang.ref.Cleaner;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The latest orders. Each has a receipt in a weak map, and a phantom reference that counts it out when it has gone. */
final class Orders {
    private static final int KEPT = 200;

    private final Deque<Order> latest = new ArrayDeque<>();
    private final Map<Order, String> receipts = new WeakHashMap<>();
    private final Cleaner cleaner = Cleaner.create();
    private final AtomicLong inMemory = new AtomicLong();
    private long placed;

    private record Order(long number, Product product) {}

    synchronized String place(Product product) {
        Order order = new Order(++placed, product);
        latest.addLast(order);
        if (latest.size() > KEPT) {
            latest.removeFirst();
        }
        cleaner.register(order, inMemory::decrementAndGet);
        String receipt = "order " + order.number() + ": " + order.product().name() + ", one of "
                + inMemory.incrementAndGet() + " in memory\n";
        receipts.put(order, receipt);
        return receipt;
    }
}
