package dev.heapglass.retention;

import dev.heapglass.refs.Reachability;
import java.util.List;

/** The way from a root to an object, or to all objects that are held alike, with collections and recursion folded. */
public record Path(List<Step> steps, Reachability hold) {
    public Step last() {
        return steps.get(steps.size() - 1);
    }

    /**
     * The path on one line, such as {@code com.acme.Shop.ORDERS[value].lines}. It starts at its last static field, since
     * the way to that field's class seldom matters.
     */
    public String expression() {
        StringBuilder text = new StringBuilder();
        for (Step step : steps) {
            switch (step.via()) {
                case STATIC_FIELD -> text.replace(0, text.length(), step.name());
                case ROOT -> text.append((step.edge() + " " + step.description()).stripLeading());
                default -> text.append(step.edge());
            }
        }
        return text.toString();
    }
}
