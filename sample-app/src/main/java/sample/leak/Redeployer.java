package sample.leak;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** Deploys a plugin again and again, each time in a new loader, and never stops the thread that the last one started. */
final class Redeployer implements Leak {
    /** By name, so that the application's loader does not load it too. */
    private static final String PLUGIN = "sample.leak.ReportPlugin";

    private final ThreadGroup plugins = new ThreadGroup("plugins");
    private int deployed;

    private static final class PluginLoader extends ClassLoader {
        PluginLoader() {
            super("report-plugin", getPlatformClassLoader());
        }

        Class<?> definePlugin() throws IOException {
            try (InputStream file = Redeployer.class.getResourceAsStream("/" + PLUGIN.replace('.', '/') + ".class")) {
                byte[] bytes = Objects.requireNonNull(file, PLUGIN).readAllBytes();
                return defineClass(PLUGIN, bytes, 0, bytes.length);
            }
        }
    }

    @Override
    public int grow() {
        PluginLoader loader = new PluginLoader();
        try {
            Runnable plugin = loader.definePlugin()
                    .asSubclass(Runnable.class)
                    .getConstructor()
                    .newInstance();
            Thread thread = new Thread(plugins, plugin, "plugin-reporter-" + ++deployed);
            thread.setContextClassLoader(loader);
            thread.start();
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("cannot deploy " + PLUGIN, e);
        }
        return ReportPlugin.TEMPLATE_BYTES * ReportPlugin.TEMPLATE_COUNT;
    }

    @Override
    public void release() {
        plugins.interrupt();
    }
}
