package dev.heapglass.it;

import fixture.services.H2Server;
import fixture.services.SpringShop;
import java.util.Arrays;

/** Real services to inspect. */
public final class Services {
    private static final String READY = "ready ";

    private Services() {}

    /** A Spring Boot web application with these further beans. Start it, then call {@link #awaitSpring}. */
    public static Fork spring(Class<?>... beans) {
        return Fork.main(SpringShop.class)
                .classPath(Jdk.jars(
                        "spring-",
                        "tomcat-embed-",
                        "jakarta.annotation-",
                        "jackson-core",
                        "jackson-databind",
                        "jackson-annotations",
                        "jackson-datatype-",
                        "jackson-module-",
                        "micrometer-",
                        "logback-",
                        "slf4j-",
                        "log4j-",
                        "jul-to-slf4j",
                        "snakeyaml-"))
                .flags("-XX:TieredStopAtLevel=1")
                .args(Arrays.stream(beans).map(Class::getName).toArray(String[]::new));
    }

    /** A client of the application's own port, once it serves. */
    public static Client awaitSpring(Host host) {
        return new Client(host.await(READY + "http://").substring(READY.length()));
    }

    /** An H2 server. It prints {@code ready} when it holds this many orders. */
    public static Fork h2(int orders) {
        return Fork.main(H2Server.class).classPath(Jdk.jars("h2-")).args(String.valueOf(orders));
    }
}
