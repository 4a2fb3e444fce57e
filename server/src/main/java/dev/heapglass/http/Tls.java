package dev.heapglass.http;

import dev.heapglass.vm.Refusal;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Path;

/** A certificate chain and its key, served by the JDK's TLS. */
public final class Tls {
    private static final int SESSIONS = 16;

    private final SslContext context;

    private Tls(SslContext context) {
        this.context = context;
    }

    /** Throws a {@link Refusal} if the files are not a PEM chain and its unencrypted PKCS #8 key. */
    public static Tls load(Path certificates, Path key) {
        Netty.configure();
        try {
            return new Tls(SslContextBuilder.forServer(certificates.toFile(), key.toFile())
                    .sslProvider(SslProvider.JDK)
                    .sessionCacheSize(SESSIONS)
                    .build());
        } catch (IOException | IllegalArgumentException e) {
            throw new Refusal(
                    Refusal.Kind.INVALID,
                    "cannot use tlsCert and tlsKey (" + e.getMessage()
                            + "): give a PEM certificate chain and its key as"
                            + " 'BEGIN PRIVATE KEY', which 'openssl pkcs8 -topk8 -nocrypt' writes");
        }
    }

    void secure(Channel channel) {
        channel.pipeline().addLast(context.newHandler(channel.alloc()));
    }
}
