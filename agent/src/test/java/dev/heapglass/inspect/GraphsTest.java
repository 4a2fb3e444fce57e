package dev.heapglass.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heapglass.base.Refusal;
import dev.heapglass.graph.Graph;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class GraphsTest {
    private final Inspector inspector = new Inspector(
            ByteBuddyAgent.getInstrumentation(),
            new Settings(1, OptionalLong.empty(), false, false, List.of(), false, null));

    @AfterEach
    void close() {
        inspector.close();
    }

    @Test
    void anUnusedGraphIsFreedAndItsIdsExpire() throws InterruptedException {
        try (Graphs graphs = new Graphs(inspector, Duration.ofMillis(200))) {
            KeptGraph kept = graphs.read(true, graph -> graph);
            while (graphs.peek(graph -> true).isPresent()) {
                Thread.sleep(10);
            }

            assertThat(kept.analysis().graph().size())
                    .as("the size of its freed columns")
                    .isZero();
            assertThatThrownBy(() -> graphs.readObject(kept.id(1), (graph, object) -> object))
                    .isInstanceOfSatisfying(
                            Refusal.class, refusal -> assertThat(refusal.kind()).isEqualTo(Refusal.Kind.GONE));
        }
    }

    @Test
    void aDroppedGraphLivesUntilItsReaderReturns() throws InterruptedException {
        try (Graphs graphs = new Graphs(inspector, Graphs.DEFAULT_KEEP)) {
            KeptGraph kept = graphs.read(false, graph -> {
                assertThat(graphs.drop()).isTrue();
                assertThat(graph.analysis().dominators().retainedBytes(Graph.ROOT))
                        .isEqualTo(graph.summary().bytes());
                return graph;
            });

            assertThat(kept.analysis().graph().size()).isZero();
        }
    }
}
