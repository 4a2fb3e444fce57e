package dev.heapglass.boot;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/**
 * Loads heapglass apart from the host: it sees the JDK and our jar, and it alone is granted the JDK's internals. The jar
 * stays open until the loader is collected, so it may be moved or deleted meanwhile.
 */
final class PrivateLoader extends ClassLoader {
    private final JarFile jar;
    private final URL location;
    private final ProtectionDomain domain;

    PrivateLoader(File file) throws IOException {
        super("heapglass", getPlatformClassLoader());
        jar = new JarFile(file, false);
        location = file.toURI().toURL();
        domain = new ProtectionDomain(new CodeSource(location, (CodeSigner[]) null), null, this, null);
        String version = jar.getManifest().getMainAttributes().getValue(Attributes.Name.IMPLEMENTATION_VERSION);
        definePackage("dev.heapglass.launch", null, null, null, "heapglass", version, null, null);
    }

    /** Asks the JDK only for what it can have, since each miss there costs an exception. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("dev.heapglass.") || name.startsWith("dev.heapglass.hook.")) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        ZipEntry entry = jar.getEntry(name.replace('.', '/').concat(".class"));
        if (entry == null) {
            throw new ClassNotFoundException(name);
        }
        try (InputStream in = jar.getInputStream(entry)) {
            byte[] bytes = new byte[(int) entry.getSize()];
            return defineClass(name, bytes, 0, in.readNBytes(bytes, 0, bytes.length), domain);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        ZipEntry entry = jar.getEntry(name);
        try {
            return entry == null ? super.getResourceAsStream(name) : jar.getInputStream(entry);
        } catch (IOException e) {
            return null;
        }
    }

    @Override
    protected @Nullable URL findResource(String name) {
        try {
            return jar.getEntry(name) == null
                    ? null
                    : URI.create("jar:" + location + "!/" + name).toURL();
        } catch (MalformedURLException e) {
            return null;
        }
    }
}
