package dev.heapglass.api;

import static java.util.stream.Collectors.joining;

import dev.heapglass.api.Endpoint.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The endpoint table. Decides from a request's head alone, and without blocking, what is to be done about it. */
public final class Api {
    private static final Param<String> FORMAT = Param.choice("format", "the form of the reply", "text", "json");

    private final List<Endpoint> endpoints = new ArrayList<>();
    private final Guard guard;
    private final Curl curl;

    /** {@code url} is the server's own, for commands to paste. */
    public Api(List<Endpoint> endpoints, @Nullable String token, String version, String url) {
        this.endpoints.addAll(endpoints);
        this.endpoints.add(Endpoint.get(
                        "/", "This list.", request -> new Index(this.endpoints, version, request.curl()).reply())
                .quick());
        this.guard = new Guard(token);
        this.curl = new Curl(url, token != null);
    }

    public Task resolve(Call call) {
        try {
            guard.checkHost(call);
            List<Endpoint> atPath = endpoints.stream()
                    .filter(endpoint -> endpoint.match(call.path()).isPresent())
                    .filter(endpoint -> !endpoint.is(Trait.BROWSERS) || call.wantsPage())
                    .toList();
            Endpoint endpoint = atPath.stream()
                    .filter(candidate -> candidate.method.equals(call.method()))
                    .findFirst()
                    .orElse(null);
            if (endpoint != null && endpoint.is(Trait.STATIC)) {
                return Task.of(call, endpoint, Map.of(), curl);
            }
            guard.checkCaller(call);
            if (endpoint == null) {
                throw noEndpoint(call, atPath);
            }
            return Task.of(call, endpoint, parse(call, endpoint), curl.asSeenBy(call));
        } catch (RuntimeException failure) {
            return Task.refusing(call, Problem.of(failure));
        }
    }

    private static Problem noEndpoint(Call call, List<Endpoint> atPath) {
        if (atPath.isEmpty()) {
            return new Problem(404, "no endpoint " + call.path() + ": GET / lists them");
        }
        String allowed =
                atPath.stream().map(endpoint -> endpoint.method).distinct().collect(joining(", "));
        return new Problem(
                405, call.path() + " does not take " + call.method() + ": use " + allowed, Map.of("Allow", allowed));
    }

    private static Map<String, Object> parse(Call call, Endpoint endpoint) {
        Map<String, Param<?>> known = new LinkedHashMap<>();
        endpoint.params.forEach(param -> known.put(param.name(), param));
        known.putIfAbsent(FORMAT.name(), FORMAT);
        Map<String, Object> values = new HashMap<>();
        call.query().forEach((name, texts) -> {
            Param<?> param = known.get(name);
            if (param == null) {
                String names = String.join(", ", known.keySet());
                throw new Problem(400, "unknown parameter '" + name + "': " + endpoint.path + " takes " + names);
            }
            if (texts.size() > 1) {
                throw new Problem(400, "parameter '" + name + "' is given " + texts.size() + " times: give it once");
            }
            values.put(name, param.parse(texts.get(0)));
        });
        return values;
    }
}
