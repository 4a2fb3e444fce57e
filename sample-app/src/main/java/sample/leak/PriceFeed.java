package sample.leak;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** Listeners that subscribe for one request and never unsubscribe. */
final class PriceFeed implements Leak {
    private static final int HISTORY = 512;

    private final List<LongConsumer> listeners = new ArrayList<>();

    private static final class PriceChart implements LongConsumer {
        private final long[] history = new long[HISTORY];
        private int seen;

        @Override
        public void accept(long cents) {
            history[seen++ % history.length] = cents;
        }
    }

    @Override
    public int grow() {
        PriceChart chart = new PriceChart();
        chart.accept(listeners.size());
        listeners.add(chart);
        return HISTORY * Long.BYTES;
    }

    @Override
    public void release() {
        listeners.clear();
    }
}
