package sample.shop;

/** The healthy part of the service: everything it holds is bounded. Thread-safe. */
public final class Shop {
    public static final int PRODUCTS = 50_000;

    private final Catalog catalog = new Catalog();
    private final Thumbnails thumbnails = new Thumbnails();
    private final HeatMap heatMap = new HeatMap();
    private final Orders orders = new Orders();
    private final Till till = new Till();

    public String view(int productId) {
        Product product = catalog.find(productId);
        heatMap.record(product.category());
        return product.name() + " " + product.tags() + ", " + product.cents() + " cents, with a picture of "
                + thumbnails.sizeOf(product) + " bytes\n" + product.description() + "\nSee also "
                + heatMap.suggest(product.category()).name() + "\n";
    }

    public String order(int productId) {
        Product product = catalog.find(productId);
        till.take(product);
        return orders.place(product);
    }
}
