package sample.shop;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;

/** The products, behind a cache that drops the least recently used. It starts full, so it never grows. */
final class Catalog {
    private static final int CACHED = 5_000;

    private final List<Category> categories =
            IntStream.range(0, 64).mapToObj(i -> new Category("aisle " + i)).toList();
    private final LinkedHashMap<Integer, Product> cache = new LinkedHashMap<>(2 * CACHED, 0.75f, true);

    Catalog() {
        for (int id = 0; id < CACHED; id++) {
            cache.put(id, load(id));
        }
    }

    synchronized Product find(int id) {
        Product product = cache.computeIfAbsent(id, this::load);
        if (cache.size() > CACHED) {
            cache.remove(cache.keySet().iterator().next());
        }
        return product;
    }

    private Product load(int id) {
        return new Product(
                id,
                "product " + id,
                ("All about product " + id + ". ").repeat(4),
                199 + id % 50 * 100L,
                categories.get(id % categories.size()),
                List.of("size " + id % 7, "colour " + id % 11));
    }
}
