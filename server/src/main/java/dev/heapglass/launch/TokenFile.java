package dev.heapglass.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** The file that holds the bearer token. */
public final class TokenFile {
    private static final int MAX_BYTES = 4096;

    private TokenFile() {}

    /** The token, without the white space or byte order mark that editors put around it. No refusal quotes it. */
    public static String read(Path file) {
        byte[] bytes;
        try (InputStream in = new FileInputStream(file.toFile())) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (IOException e) {
            throw Options.invalid("cannot read tokenFile " + e.getMessage());
        }
        String token = new String(bytes, UTF_8).replace("\uFEFF", "").strip();
        boolean fitsHeader = !token.isEmpty() && bytes.length <= MAX_BYTES;
        for (int i = 0; i < token.length(); i++) {
            fitsHeader &= token.charAt(i) >= ' ' && token.charAt(i) <= '~';
        }
        if (!fitsHeader) {
            throw Options.invalid("tokenFile " + file + " must hold one line of 1 to " + MAX_BYTES
                    + " ASCII characters: write it with 'openssl rand -hex 32'");
        }
        return token;
    }
}
