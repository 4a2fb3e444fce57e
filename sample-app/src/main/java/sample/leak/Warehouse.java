package sample.leak;

import java.util.concurrent.CountDownLatch;

/** Connections that are left to a finalizer, which waits for a peer that does not answer. The rest queue up behind it. */
final class Warehouse implements Leak {
    private static final int BUFFER_BYTES = 8192;

    private CountDownLatch goodbye = new CountDownLatch(0);

    private static final class Connection {
        private final byte[] buffer = new byte[BUFFER_BYTES];
        private final CountDownLatch goodbye;

        Connection(CountDownLatch goodbye) {
            this.goodbye = goodbye;
        }

        @Override
        @SuppressWarnings({"deprecation", "removal", "Finalize"}) // The finalizer is the leak.
        protected void finalize() throws InterruptedException {
            goodbye.await();
        }
    }

    @Override
    public int grow() {
        if (goodbye.getCount() == 0) {
            goodbye = new CountDownLatch(1);
        }
        return new Connection(goodbye).buffer.length;
    }

    @Override
    public void release() {
        goodbye.countDown();
    }
}
