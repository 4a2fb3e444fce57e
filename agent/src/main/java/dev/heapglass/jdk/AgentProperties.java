package dev.heapglass.jdk;

import java.util.Properties;

/** The properties of a JVM that an attached tool can read, and that the host does not see among its system properties. */
public final class AgentProperties {
    private AgentProperties() {}

    public static Properties get() {
        try {
            return (Properties) Class.forName("jdk.internal.vm.VMSupport")
                    .getMethod("getAgentProperties")
                    .invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this JVM has no agent properties", e);
        }
    }
}
