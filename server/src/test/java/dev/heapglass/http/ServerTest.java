package dev.heapglass.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heapglass.api.Api;
import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Param;
import dev.heapglass.api.Reply;
import dev.heapglass.api.Request;
import dev.heapglass.base.Refusal;
import dev.heapglass.endpoints.ProgressEndpoints;
import dev.heapglass.inspect.Jobs;
import dev.heapglass.it.Client;
import dev.heapglass.it.Jdk;
import dev.heapglass.report.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real server on a free loopback port, with endpoints whose timing the test controls. */
class ServerTest {
    private static final Param<Refusal.Kind> KIND = Param.choice("kind", "", Refusal.Kind.class);
    private static final Param<Boolean> LOUD = Param.flag("loud", "");

    private final Jobs jobs = new Jobs();
    private final AtomicInteger walks = new AtomicInteger();
    private final AtomicInteger waiting = new AtomicInteger();
    private final AtomicLong streamed = new AtomicLong();
    private final List<Socket> sockets = new ArrayList<>();
    private final Port port = Port.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null);
    private final Client client = new Client(port.url());
    private volatile boolean walkMayEnd;

    @AfterEach
    void close() throws IOException {
        port.close();
        jobs.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    /echo/a?tpo=1          | 400 | unknown parameter 'tpo': /echo/{name} takes top, class, loud, format
                    /echo/a?top=x          | 400 | bad value 'x' for parameter 'top': use a whole number of 1 or more
                    /echo/a?top=           | 400 | parameter 'top' has no value
                    /echo/a?top=1&top=2    | 400 | 'top' is given 2 times
                    /nothing               | 404 | GET / lists them
                    /length                | 405 | use POST
                    /refuse                | 400 | 'kind' is missing
                    /refuse?kind=forbidden | 403 | because
                    /refuse?kind=not-found | 404 | because
                    /refuse?kind=conflict  | 409 | because
                    /refuse?kind=gone      | 410 | because
                    /refuse?kind=no-memory | 503 | because
                    /full                  | 503 | Metaspace
                    /interrupted           | 503 | the host interrupted the thread of this request
                    /bug                   | 500 | a bug in heapglass: java.lang.NumberFormatException
                    """)
    void anErrorNamesItsCauseInTextAndInJson(String target, int status, String detail) {
        serve(null);
        assertThat(client.get(target).text())
                .startsWith("error: ")
                .contains(detail)
                .hasLineCount(1);
        Client.Response response = client.acceptingJson().get(target);
        assertThat(response.status()).isEqualTo(status);
        assertThat(response.header("Content-Type")).isEqualTo("application/problem+json");
        assertThat(response.json().get("status").asInt()).isEqualTo(status);
        assertThat(response.json().get("detail").asText()).contains(detail);
    }

    @Test
    void parametersArriveDecodedWithTheirSemicolons() {
        serve(null);
        JsonNode echo =
                client.get("/echo/a%20b?class=%5BLa.B;&loud&format=json").json();
        assertThat(echo.toString()).isEqualTo("{\"name\":\"a b\",\"class\":\"[La.B;\",\"loud\":true}");
        assertThat(client.post("/length", "x".repeat(1_000_000)).text()).isEqualTo("1000000\n");
    }

    @Test
    void waitingCallersShareOneWalkAndProgressIsServedMeanwhile() {
        serve(null);
        List<CompletableFuture<Client.Response>> replies = Stream.generate(() -> client.getAsync("/walk"))
                .limit(Limits.HANDLERS)
                .toList();
        Jdk.await(
                "all wait",
                () -> waiting.get() == Limits.HANDLERS
                        && client.text("/progress").contains("25.0%"));
        assertThat(client.json("/progress").get("job").asText()).isEqualTo("walk");
        walkMayEnd = true;
        assertThat(replies).allSatisfy(reply -> assertThat(reply.join().text()).isEqualTo("1\n"));
    }

    @Test
    void aWalkStopsWhenItsClientLeavesOrIsCancelled() throws IOException {
        serve(null);
        Socket leaving = connect("GET /walk HTTP/1.1\r\n\r\n");
        Jdk.await("it walks", () -> jobs.running().isPresent());
        leaving.close();
        Jdk.await("it stops", () -> jobs.running().isEmpty());

        CompletableFuture<Client.Response> reply = client.getAsync("/walk");
        Jdk.await("it walks again", () -> jobs.running().isPresent());
        assertThat(client.delete("/progress").text()).isEqualTo("cancelled\n");
        assertThat(reply.join().status()).isEqualTo(409);
        assertThat(client.text("/progress")).isEqualTo("idle\n");
    }

    @Test
    void hundredsOfStalledClientsAreDroppedAndAGoodOneIsServed() throws IOException {
        serve(null);
        for (int i = 0; i < 3 * Limits.CONNECTIONS; i++) {
            connect(i % 2 == 0 ? "" : "POST /length HTTP/1.1\r\nContent-Length: 9\r\n\r\n");
        }
        assertThat(client.text("/echo/good")).isEqualTo("good\n");
        assertThat(sockets.get(0).getInputStream().read())
                .as("the oldest was dropped")
                .isEqualTo(-1);
    }

    @Test
    void clientsThatNeverReadCostLittleAndDoNotKeepAGoodOneWaiting() throws IOException {
        serve(null);
        for (int i = 0; i < 2 * Limits.CONNECTIONS; i++) {
            connect("GET /endless HTTP/1.1\r\n\r\n");
        }
        Jdk.await(
                "a good client is served",
                () -> client.getAsync("/echo/good")
                        .handle((reply, failure) -> failure == null && reply.status() == 200)
                        .join());
        assertThat(streamed.get()).as("no more than the sockets hold").isLessThan(Limits.CONNECTIONS * 2_000_000L);
    }

    @Test
    void aStreamArrivesAsItIsWrittenAndEndsWhenItsClientLeaves() {
        serve(null);
        try (Stream<String> lines = client.lines("/endless?format=json")) {
            assertThat(lines.limit(2)).containsExactly("{\"n\":0}", "{\"n\":1}");
        }
        Jdk.await("the feed ends", () -> waiting.get() == 0);
    }

    @Test
    void whatIsTooLargeOrNotHttpIsRefusedAtOnce() throws IOException {
        serve(null);
        assertThat(raw("GET /" + "x".repeat(5000) + " HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 414");
        assertThat(raw("GET / HTTP/1.1\r\nX: " + "x".repeat(20_000) + "\r\n\r\n"))
                .startsWith("HTTP/1.1 431");
        assertThat(raw("POST /length HTTP/1.1\r\nContent-Length: 99000000\r\n\r\n"))
                .startsWith("HTTP/1.1 413");
        assertThat(raw("GET /?a=%zz HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 400");
        assertThat(raw("hello\r\n\r\n")).startsWith("HTTP/1.1 400");
        assertThat(raw("POST /length HTTP/1.1\r\nContent-Length: 1\r\nExpect: 100-continue\r\n\r\n"))
                .startsWith("HTTP/1.1 100");
    }

    @Test
    void aStreamIsNotChunkedForHttp10AndHeadGetsNoBody() throws IOException {
        serve(null);
        String stream = new String(
                connect("GET /endless?format=json HTTP/1.0\r\n\r\n")
                        .getInputStream()
                        .readNBytes(1000),
                ISO_8859_1);
        assertThat(stream).contains("\r\n\r\n{\"n\":0}\n{\"n\":1}\n").doesNotContain("chunked");
        assertThat(new String(
                        connect("HEAD /length HTTP/1.1\r\n\r\n")
                                .getInputStream()
                                .readAllBytes(),
                        ISO_8859_1))
                .startsWith("HTTP/1.1 405 Method Not Allowed\r\n")
                .endsWith("\r\n\r\n");
    }

    @Test
    void aServerThatFailedToStartForWantOfHeapStartsForTheNextClient() {
        AtomicInteger attempts = new AtomicInteger();
        port.serve(() -> {
            if (attempts.incrementAndGet() == 1) {
                throw new OutOfMemoryError("Java heap space");
            }
            return new Api(List.of(), null, "1", port.url());
        });
        Client.Response refused = client.get("/");
        assertThat(refused.status()).isEqualTo(503);
        assertThat(refused.text()).startsWith("error: the host's heap is too full");
        assertThat(client.text("/")).startsWith("heapglass 1");
    }

    @Test
    void anotherWebPageIsRefusedButMayLinkToOurs() throws IOException {
        serve(null);
        Client linked = client.with("Sec-Fetch-Site", "cross-site").with("Accept", "text/html");
        assertThat(linked.text("/?from=chat")).isEqualTo("page");
        assertThat(linked.get("/echo/a").status()).isEqualTo(403);
        assertThat(linked.get("/?format=json").status()).isEqualTo(403);
        assertThat(client.with("Sec-Fetch-Site", "same-site").get("/echo/a").status())
                .isEqualTo(403);
        Client.Response foreign = client.with("Origin", "http://example.test").post("/length");
        assertThat(foreign.status()).isEqualTo(403);
        assertThat(foreign.headers().map().keySet()).noneMatch(name -> name.startsWith("access-control"));
        client.with("Origin", client.url())
                .with("Sec-Fetch-Site", "same-origin")
                .post("/length")
                .ok();
        assertThat(raw("GET /echo/a HTTP/1.1\r\nHost: localhost.example.test\r\n\r\n"))
                .startsWith("HTTP/1.1 403");
        assertThat(raw("GET /echo/a HTTP/1.1\r\nHost: localhost:9000\r\n\r\n")).startsWith("HTTP/1.1 200");
    }

    @Test
    void withATokenOnlyStaticFilesAreOpen() {
        serve("s3cret");
        for (Client stranger : List.of(client, client.withToken("s3cre"), client.withToken("s3cret2"))) {
            for (String target : List.of("/", "/echo/a", "/nothing")) {
                assertThat(stranger.get(target).status()).isEqualTo(401);
            }
        }
        assertThat(client.get("/").header("WWW-Authenticate")).startsWith("Bearer");
        assertThat(client.withToken("s3cret").text("/"))
                .contains("curl -H \"Authorization: Bearer $TOKEN\" -X DELETE '" + client.url() + "/progress'");
        assertThat(client.text("/files/a/b.js")).isEqualTo("a/b.js\n");
        assertThat(client.with("Authorization", "bearer s3cret").text("/echo/a"))
                .isEqualTo("a\n");
    }

    private void serve(String token) {
        List<Endpoint> endpoints = new ArrayList<>(new ProgressEndpoints(jobs).endpoints());
        endpoints.addAll(List.of(
                Endpoint.get("/echo/{name}", "", ServerTest::echo).params(Param.TOP, Param.CLASS, LOUD),
                Endpoint.get("/refuse", "", ServerTest::refuse).params(KIND),
                Endpoint.get(
                        "/bug",
                        "",
                        request -> Reply.of(
                                () -> Long.valueOf("x"),
                                text -> text.line(Long.valueOf("x").toString()))),
                Endpoint.post("/length", "", request -> plain(request.body().readAllBytes().length))
                        .takesBody(),
                Endpoint.get("/full", "", request -> {
                    throw new OutOfMemoryError("Metaspace");
                }),
                Endpoint.get("/interrupted", "", request -> {
                    throw new InterruptedException();
                }),
                Endpoint.get("/walk", "", this::walk),
                Endpoint.get("/endless", "", this::endless),
                Endpoint.get("/files/{file...}", "", request -> plain(request.path("file")))
                        .staticFile(),
                Endpoint.get(
                                "/",
                                "",
                                request -> Reply.bytes("text/html", out -> out.write("page".getBytes(ISO_8859_1))))
                        .staticFile()
                        .forBrowsers()));
        port.serve(() -> new Api(endpoints, token, "1", port.url()));
    }

    private static Reply echo(Request request) {
        String name = request.path("name");
        return Reply.of(
                () -> Json.object(
                        "name",
                        name,
                        "class",
                        request.get(Param.CLASS).map(Object::toString),
                        "loud",
                        request.get(LOUD, false)),
                text -> text.line(name));
    }

    private static Reply refuse(Request request) {
        throw new Refusal(request.require(KIND), "because");
    }

    private Reply walk(Request request) throws InterruptedException {
        waiting.incrementAndGet();
        return plain(jobs.run("walk", progress -> {
            while (!walkMayEnd) {
                progress.report("marking", 1, 4);
                LockSupport.parkNanos(1_000_000);
            }
            return walks.incrementAndGet();
        }));
    }

    private Reply endless(Request request) {
        String line = "x".repeat(1023);
        return Reply.stream(events -> {
            waiting.incrementAndGet();
            try {
                for (long n = 0; ; n++) {
                    events.send(Json.object("n", n), text -> text.line(line));
                    events.flush();
                    streamed.addAndGet(1024);
                }
            } finally {
                waiting.decrementAndGet();
            }
        });
    }

    private static Reply plain(Object value) {
        return Reply.of(() -> value, text -> text.line(value.toString()));
    }

    private Socket connect(String request) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), client.port());
        sockets.add(socket);
        socket.setSoTimeout((int) Jdk.PATIENCE.toMillis());
        socket.getOutputStream().write(request.getBytes(ISO_8859_1));
        return socket;
    }

    private String raw(String request) throws IOException {
        return new String(connect(request).getInputStream().readNBytes(12), ISO_8859_1);
    }
}
