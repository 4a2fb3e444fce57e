package dev.heapglass.it;

import static org.assertj.core.api.Assertions.assertThat;

import fixture.serve.Idle;
import org.junit.jupiter.api.Test;

class HttpIT {
    @Test
    void theIndexListsEndpoints() {
        try (Host host = Fork.main(Idle.class).start()) {
            assertThat(host.text("/")).contains("GET /progress");
            assertThat(host.json("/").get("endpoints").findValuesAsText("path")).contains("/progress");
        }
    }
}
