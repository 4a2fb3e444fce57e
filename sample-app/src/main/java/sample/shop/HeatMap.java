package sample.shop;

import java.util.concurrent.ThreadLocalRandom;

/**
 * A large random sample of the categories that customers look at. The table and the categories are both old, and the stores
 * are scattered, so this is the line that gives G1's card queue its work.
 */
final class HeatMap {
    private static final int SAMPLES_PER_VIEW = 100;

    /** Over 2 MB, so G1 gives it regions of its own on heaps of up to 8 GB. */
    private final Category[] samples = new Category[512 * 1024];

    void record(Category category) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        for (int i = 0; i < SAMPLES_PER_VIEW; i++) {
            samples[random.nextInt(samples.length)] = category; // the hot store
        }
    }

    Category suggest(Category otherwise) {
        Category sample = samples[ThreadLocalRandom.current().nextInt(samples.length)];
        return sample == null ? otherwise : sample;
    }
}
