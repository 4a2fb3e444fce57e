package sample.shop;

import java.lang.ref.SoftReference;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Pictures that can be drawn again, so are held by soft references, in a table of fixed size. */
final class Thumbnails {
    private static final int SLOTS = 256;

    private final AtomicReferenceArray<SoftReference<Thumbnail>> slots = new AtomicReferenceArray<>(SLOTS);

    Thumbnails() {
        for (int id = 0; id < SLOTS; id++) {
            slots.set(id, new SoftReference<>(new Thumbnail(id)));
        }
    }

    private static final class Thumbnail {
        final int productId;
        final byte[] pixels = new byte[2048];

        Thumbnail(int productId) {
            this.productId = productId;
            new Random(productId).nextBytes(pixels);
        }
    }

    int sizeOf(Product product) {
        int slot = product.id() % SLOTS;
        Thumbnail thumbnail = slots.get(slot).get();
        if (thumbnail == null || thumbnail.productId != product.id()) {
            thumbnail = new Thumbnail(product.id());
            slots.set(slot, new SoftReference<>(thumbnail));
        }
        return thumbnail.pixels.length;
    }
}
