package dev.heapglass.api;

import dev.heapglass.api.Endpoint.Trait;
import dev.heapglass.base.Shortage;
import dev.heapglass.jdk.Admission;
import dev.heapglass.jdk.Admission.Cost;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The answer to one request, yet to be computed. */
public final class Task {
    /** The most of a reply that is held on the host's heap at a time. */
    private static final int CHUNK_BYTES = 32 * 1024;

    private final String name;
    private final Set<Trait> traits;
    private final Work work;
    private final boolean json;

    private interface Work {
        Reply answer(InputStream body) throws IOException, InterruptedException;
    }

    private Task(String name, Call call, Set<Trait> traits, Work work) {
        this.name = name + call.wantsJson();
        this.traits = traits;
        this.work = work;
        this.json = call.wantsJson();
    }

    static Task of(Call call, Endpoint endpoint, Map<String, Object> values, Curl curl) {
        Map<String, String> path = endpoint.match(call.path()).orElseThrow();
        // Another parameter or format may run other code.
        String name = endpoint.method + endpoint.path + new TreeSet<>(values.keySet()) + values.get("format");
        return new Task(
                name, call, endpoint.traits, body -> endpoint.handler.handle(new Request(path, values, body, curl)));
    }

    public static Task refusing(Call call, Problem problem) {
        return new Task("refusal", call, Set.of(Trait.QUICK), body -> problem.reply(call.wantsJson()));
    }

    /** Whether it never waits for a walk. */
    public boolean isQuick() {
        return traits.contains(Trait.QUICK);
    }

    public boolean takesBody() {
        return traits.contains(Trait.BODY);
    }

    /** Answers on the calling thread, which is interrupted if the client leaves. */
    public void run(InputStream body, Wire wire) {
        Sender sender = new Sender(wire);
        try {
            try (Admission.Claim claim =
                    Admission.ofThisJvm().claim(name, isQuick() ? Cost.QUICK_REPLY : Cost.ANALYSIS)) {
                sender.send(work.answer(body));
                claim.loaded();
            } catch (IOException | InterruptedException | RuntimeException | Error failure) {
                if (sender.begun) {
                    throw failure;
                }
                new Sender(wire).send(Problem.of(failure).reply(json));
            }
        } catch (IOException | InterruptedException | RuntimeException | Error failure) {
            wire.abort();
        }
    }

    /** Holds the head back until a chunk is full, so that a short reply has a length and an early failure a status. */
    private final class Sender extends OutputStream {
        private final Wire wire;
        private final ByteArrayOutputStream chunk = new ByteArrayOutputStream();
        private final Map<String, String> headers = new LinkedHashMap<>();
        private int status;
        private boolean streaming;
        boolean begun;

        Sender(Wire wire) {
            this.wire = wire;
        }

        void send(Reply reply) throws IOException, InterruptedException {
            Reply.Form form = reply.form(json);
            status = reply.status();
            streaming = reply.isStream();
            headers.put("Content-Type", form.contentType());
            headers.putAll(reply.headers());
            form.body().writeTo(this);
            if (!begun) {
                headers.put("Content-Length", Integer.toString(chunk.size()));
            }
            sendChunk(true);
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0; done < length; ) {
                if (chunk.size() == CHUNK_BYTES) {
                    sendChunk(false);
                }
                int part = Math.min(length - done, CHUNK_BYTES - chunk.size());
                chunk.write(bytes, offset + done, part);
                done += part;
            }
        }

        @Override
        public void flush() throws IOException {
            if (streaming) {
                sendChunk(false);
            }
        }

        private void sendChunk(boolean last) throws IOException {
            // Rendering makes garbage, which a heap that has filled meanwhile would pay for in full GCs.
            if (!last && !Admission.ofThisJvm().hasHeapFor(0)) {
                throw Shortage.HEAP.refusal();
            }
            if (!begun) {
                wire.head(status, headers);
                begun = true;
            }
            wire.body(chunk.toByteArray(), last);
            chunk.reset();
        }
    }
}
