package dev.heapglass.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heapglass.base.Refusal;
import dev.heapglass.base.Shortage;
import dev.heapglass.jdk.BufferKind;
import dev.heapglass.jdk.Release;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A certificate chain and its key, served by the JDK's TLS. */
public final class Tls {
    private static final int SESSIONS = 16;
    private static final int POLICY_BUFFER_BYTES = 16 * 1024;
    private static final Map<String, String> SIGNATURES = Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA");

    private final SslContext context;

    private Tls(SslContext context) {
        this.context = context;
    }

    /** Throws a {@link Refusal} if the files are not a PEM chain and its unencrypted PKCS #8 key. */
    public static Tls load(Path certificates, Path key) {
        // The JDK reads its policy for cryptography through a channel, once. A failure would break all the host's
        // ciphers.
        if (Release.CHANNELS_TAKE_DIRECT_MEMORY
                && BufferKind.limitBytes() - BufferKind.jvmBytes() < POLICY_BUFFER_BYTES) {
            throw Shortage.DIRECT_MEMORY.refusal();
        }
        Netty.configure();
        try {
            SslContext context = SslContextBuilder.forServer(certificates.toFile(), key.toFile())
                    .sslProvider(SslProvider.JDK)
                    .sessionCacheSize(SESSIONS)
                    .build();
            if (!isPair(certificates, key)) {
                throw new Refusal(
                        Refusal.Kind.INVALID,
                        "tlsKey " + key + " is not the key of the first certificate in " + certificates);
            }
            return new Tls(context);
        } catch (IOException | IllegalArgumentException e) {
            throw new Refusal(
                    Refusal.Kind.INVALID,
                    "cannot use tlsCert and tlsKey (" + e.getMessage()
                            + "): give a PEM certificate chain and its key as"
                            + " 'BEGIN PRIVATE KEY', which 'openssl pkcs8 -topk8 -nocrypt' writes");
        }
    }

    /** Netty takes any key, and every handshake would then fail without a word. */
    private static boolean isPair(Path certificates, Path key) throws IOException {
        try {
            PublicKey open = CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(firstBlock(certificates, "CERTIFICATE")))
                    .getPublicKey();
            String kind = open.getAlgorithm();
            if (!SIGNATURES.containsKey(kind)) {
                return true;
            }
            Signature signature = Signature.getInstance(SIGNATURES.get(kind));
            signature.initSign(KeyFactory.getInstance(kind)
                    .generatePrivate(new PKCS8EncodedKeySpec(firstBlock(key, "PRIVATE KEY"))));
            byte[] signed = signature.sign();
            signature.initVerify(open);
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    private static byte[] firstBlock(Path pem, String label) throws IOException {
        try (InputStream in = new FileInputStream(pem.toFile())) {
            Matcher block = Pattern.compile("BEGIN [A-Z ]*" + label + "-+([^-]*)")
                    .matcher(new String(in.readAllBytes(), ISO_8859_1));
            return Base64.getMimeDecoder().decode(block.find() ? block.group(1) : "");
        }
    }

    void secure(Channel channel) {
        channel.pipeline().addLast(context.newHandler(channel.alloc()));
    }
}
