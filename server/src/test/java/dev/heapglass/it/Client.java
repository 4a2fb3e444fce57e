package dev.heapglass.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** An HTTP client for one server. A target is a path and query, as {@code /histogram?top=3}. */
public final class Client {
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private final String url;
    private final Map<String, String> headers = new LinkedHashMap<>();

    /** A whole reply. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Response(int status, HttpHeaders headers, byte[] bytes) {
        public String text() {
            return new String(bytes, UTF_8);
        }

        public JsonNode json() {
            return Jdk.unchecked(() -> MAPPER.readTree(bytes));
        }

        /** Empty if there is none. */
        public String header(String name) {
            return headers.firstValue(name).orElse("");
        }

        /** This, if the status is 2xx. */
        public Response ok() {
            if (status / 100 != 2) {
                throw new AssertionError("status " + status + ": " + text());
            }
            return this;
        }
    }

    public Client(String url) {
        this.url = url;
    }

    /** For a value in a query. */
    public static String encode(String value) {
        return URLEncoder.encode(value, UTF_8);
    }

    public String url() {
        return url;
    }

    public int port() {
        return URI.create(url).getPort();
    }

    /** A client that also sends this header. */
    public Client with(String header, String value) {
        Client client = new Client(url);
        client.headers.putAll(headers);
        client.headers.put(header, value);
        return client;
    }

    public Client withToken(String token) {
        return with("Authorization", "Bearer " + token);
    }

    public Client acceptingJson() {
        return with("Accept", "application/json");
    }

    /** The body of a GET that must succeed. */
    public String text(String target) {
        return get(target).ok().text();
    }

    /** The same, asking for JSON. */
    public JsonNode json(String target) {
        return acceptingJson().get(target).ok().json();
    }

    public Response get(String target) {
        return getAsync(target).join();
    }

    public CompletableFuture<Response> getAsync(String target) {
        return send(request(target));
    }

    public Response post(String target) {
        return post(target, "");
    }

    public Response post(String target, String body) {
        return send(request(target).POST(BodyPublishers.ofString(body))).join();
    }

    public Response delete(String target) {
        return send(request(target).DELETE()).join();
    }

    /** The lines of a streaming reply, as they come. Closing the stream leaves. */
    public Stream<String> lines(String target) {
        HttpResponse<Stream<String>> response =
                HTTP.sendAsync(request(target).build(), BodyHandlers.ofLines()).join();
        if (response.statusCode() != 200) {
            throw new AssertionError(
                    "status " + response.statusCode() + ": " + response.body().toList());
        }
        return response.body();
    }

    private HttpRequest.Builder request(String target) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + target)).timeout(Jdk.PATIENCE);
        headers.forEach(request::header);
        return request;
    }

    private static CompletableFuture<Response> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), BodyHandlers.ofByteArray())
                .thenApply(response -> new Response(response.statusCode(), response.headers(), response.body()));
    }
}
