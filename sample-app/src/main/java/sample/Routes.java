package sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import sample.leak.Leaks;
import sample.shop.Shop;

/** The shop's HTTP interface. Every reply is plain text. */
final class Routes implements HttpHandler {
    private static final String INDEX = """
            GET    /products/ID  show a product, ID from 0 to %d
            POST   /orders/ID    order it
            GET    /leaks        list the leaks and what each holds
            POST   /leaks/NAME   switch a leak on
            DELETE /leaks/NAME   switch it off and free what it holds
            """.formatted(Shop.PRODUCTS - 1);

    private final Shop shop;
    private final Leaks leaks;

    Routes(Shop shop, Leaks leaks) {
        this.shop = shop;
        this.leaks = leaks;
    }

    private record Reply(int status, String text) {}

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            leaks.onRequest();
            Reply reply =
                    answer(exchange.getRequestMethod(), exchange.getRequestURI().getPath());
            byte[] body = reply.text().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
            exchange.sendResponseHeaders(reply.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Reply answer(String method, String path) {
        int slash = path.indexOf('/', 1);
        String route = method + " " + (slash < 0 ? path : path.substring(0, slash + 1));
        String item = path.substring(slash + 1);
        try {
            return switch (route) {
                case "GET /" -> new Reply(200, INDEX);
                case "GET /products/" -> new Reply(200, shop.view(productId(item)));
                case "POST /orders/" -> new Reply(200, shop.order(productId(item)));
                case "GET /leaks" -> new Reply(200, leaks.describe());
                case "POST /leaks/", "DELETE /leaks/" -> {
                    leaks.set(item, method.equals("POST"));
                    yield new Reply(200, leaks.describe());
                }
                default -> new Reply(404, "no such route. These exist:\n" + INDEX);
            };
        } catch (IllegalArgumentException e) {
            return new Reply(400, e.getMessage() + "\n");
        }
    }

    private static int productId(String text) {
        if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) >= Shop.PRODUCTS) {
            throw new IllegalArgumentException("no product '" + text + "': ids run from 0 to " + (Shop.PRODUCTS - 1));
        }
        return Integer.parseInt(text);
    }
}
