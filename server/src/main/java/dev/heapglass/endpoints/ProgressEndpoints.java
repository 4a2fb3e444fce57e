package dev.heapglass.endpoints;

import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Reply;
import dev.heapglass.api.Request;
import dev.heapglass.base.Progress;
import dev.heapglass.base.Units;
import dev.heapglass.inspect.Jobs;
import dev.heapglass.report.Json;
import java.util.List;

/** How far the running walk has come, and its cancellation. */
public final class ProgressEndpoints implements Endpoints {
    private final Jobs jobs;

    private record Status(
            boolean running, String job, String step, long done, long expected, long elapsedMillis, int queued) {}

    public ProgressEndpoints(Jobs jobs) {
        this.jobs = jobs;
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get("/progress", "How far the running walk has come.", this::progress)
                        .quick(),
                Endpoint.delete("/progress", "Cancels the running walk, for all who wait for it.", this::cancel)
                        .quick());
    }

    private Reply progress(Request request) {
        return jobs.running()
                .map(ProgressEndpoints::describe)
                .orElseGet(() -> Reply.of(() -> Json.object("running", false), text -> text.line("idle")));
    }

    private static Reply describe(Jobs.Running job) {
        Progress.Step step = job.progress().step();
        long millis = job.progress().elapsedMillis();
        String amount = step.expected() > 0
                ? ", at least " + Units.percent(step.done(), Math.max(step.done(), step.expected()))
                : "";
        String queue = job.queued() > 0 ? ", " + job.queued() + " more queued" : "";
        return Reply.of(
                () -> new Status(true, job.name(), step.name(), step.done(), step.expected(), millis, job.queued()),
                text -> text.format("%s: %s%s, %.1f s%s", job.name(), step.name(), amount, millis / 1e3, queue));
    }

    private Reply cancel(Request request) {
        boolean cancelled = jobs.cancelRunning();
        return Reply.of(
                () -> Json.object("cancelled", cancelled),
                text -> text.line(cancelled ? "cancelled" : "no walk is running"));
    }
}
