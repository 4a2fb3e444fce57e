package dev.heapglass.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.heapglass.launch.TokenFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** HTTP requests to an agent on this machine. */
final class AgentClient {
    private final URI base;
    private final Optional<String> token;
    private final Optional<SSLSocketFactory> tls;

    AgentClient(String url, Optional<Path> tokenFile, Optional<Path> certificate) throws IOException {
        URI given = URI.create(url);
        boolean everywhere = InetAddress.getByName(given.getHost()).isAnyLocalAddress();
        base = everywhere ? URI.create(given.getScheme() + "://127.0.0.1:" + given.getPort()) : given;
        token = tokenFile.map(TokenFile::read);
        tls = certificate.map(AgentClient::trusting);
    }

    /** The body of a successful reply, as it arrives. {@code target} is a path and query, quoted here where need be. */
    InputStream open(String method, String target) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) resolve(target).toURL().openConnection(Proxy.NO_PROXY);
        if (connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(tls.orElseThrow());
            // Only the agent's own certificate is trusted, whatever name it was made out to.
            secure.setHostnameVerifier((host, session) -> true);
        }
        connection.setRequestMethod(method);
        connection.setRequestProperty("Accept", "text/plain");
        token.ifPresent(secret -> connection.setRequestProperty("Authorization", "Bearer " + secret));
        if (connection.getResponseCode() < 400) {
            return connection.getInputStream();
        }
        String error = text(connection.getErrorStream());
        throw new Failure(
                error.startsWith("{")
                        ? String.valueOf(JSON.std.mapFrom(error).get("detail"))
                        : error.replaceFirst("^error: ", ""));
    }

    String text(String method, String target) throws IOException {
        return text(open(method, target));
    }

    private static String text(InputStream body) throws IOException {
        try (body) {
            return new String(body.readAllBytes(), UTF_8).strip();
        }
    }

    private URI resolve(String target) {
        String[] parts = target.split("\\?", 2);
        String path = "/" + parts[0].replaceFirst("^/+", "");
        try {
            URI uri = new URI(base.getScheme(), base.getAuthority(), path, parts.length > 1 ? parts[1] : null, null);
            return URI.create(uri.toASCIIString());
        } catch (URISyntaxException e) {
            throw new Failure("'" + target + "' is not a path: " + e.getReason());
        }
    }

    private static SSLSocketFactory trusting(Path certificate) {
        try (InputStream pem = Files.newInputStream(certificate)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            trusted.setCertificateEntry(
                    "agent", CertificateFactory.getInstance("X.509").generateCertificate(pem));
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException | GeneralSecurityException e) {
            throw new Failure("cannot read the agent's tlsCert " + certificate + ": " + e);
        }
    }
}
