package sample.shop;

import java.util.concurrent.atomic.AtomicLong;

/** Takes payments. Like much old code it has a finalizer, so the VM holds it by a final reference. */
final class Till {
    private final AtomicLong cents = new AtomicLong();

    void take(Product product) {
        cents.addAndGet(product.cents());
    }

    @Override
    @SuppressWarnings({"deprecation", "removal", "Finalize"}) // The sample shows each kind of reference.
    protected void finalize() {
        System.err.println("sample-app: a till was dropped with " + cents + " cents in it");
    }
}
