package dev.heapglass.endpoints;

import dev.heapglass.api.ClassPattern;
import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Param;
import dev.heapglass.api.Reply;
import dev.heapglass.api.Request;
import dev.heapglass.base.Refusal;
import dev.heapglass.inspect.Inspector;
import dev.heapglass.layout.ClassSpace;
import dev.heapglass.layout.HeapLayout;
import dev.heapglass.layout.LayoutSurvey;
import dev.heapglass.report.LayoutReport;
import java.util.List;
import java.util.Optional;

/** Field layouts. */
public final class LayoutEndpoints implements Endpoints {
    private static final int USUAL_TOP = 20;

    private final Inspector inspector;

    public LayoutEndpoints(Inspector inspector) {
        this.inspector = inspector;
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.of(Endpoint.get(
                        "/layout",
                        "Field layouts and padding, and this heap's size with other headers and references.",
                        this::layout)
                .params(Param.CLASS, Param.TOP)
                .example("/layout?class=java.lang.String"));
    }

    private record Job(Optional<ClassPattern> pattern) {
        @Override
        public String toString() {
            return "layout";
        }
    }

    private Reply layout(Request request) throws InterruptedException {
        Optional<ClassPattern> pattern = request.get(Param.CLASS);
        int top = request.get(Param.TOP, USUAL_TOP);
        HeapLayout heap = inspector
                .jobs()
                .run(
                        new Job(pattern),
                        progress -> new LayoutSurvey(inspector.instrumentation())
                                .run(inspector.walker(), pattern.orElse(null), progress));
        if (pattern.isPresent() && heap.chosen().isEmpty()) {
            throw new Refusal(
                    Refusal.Kind.NOT_FOUND,
                    "no loaded class that can have instances matches '" + pattern.get()
                            + "': use a name from /histogram, or a glob such as *Order*");
        }
        List<ClassSpace> classes = pattern.isPresent() ? heap.chosen() : heap.live();
        LayoutReport report = new LayoutReport(heap, classes, top);
        return Reply.walked(
                heap.walk(), report::json, pattern.isPresent() ? report::writeFields : report::writePadding);
    }
}
