package sample.leak;

import java.util.concurrent.locks.LockSupport;

/** A plugin with large static data, and a thread that waits for reports to write. */
public final class ReportPlugin implements Runnable {
    static final int TEMPLATE_COUNT = 256;
    static final int TEMPLATE_BYTES = 8192;

    private static final byte[][] TEMPLATES = new byte[TEMPLATE_COUNT][TEMPLATE_BYTES];

    @Override
    public void run() {
        for (int i = 0; i < TEMPLATE_COUNT; i++) {
            TEMPLATES[i][0] = (byte) i;
        }
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
        }
    }
}
