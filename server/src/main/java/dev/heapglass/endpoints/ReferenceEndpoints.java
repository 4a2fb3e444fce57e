package dev.heapglass.endpoints;

import dev.heapglass.api.ClassPattern;
import dev.heapglass.api.Endpoint;
import dev.heapglass.api.Endpoints;
import dev.heapglass.api.Param;
import dev.heapglass.api.Reply;
import dev.heapglass.api.Request;
import dev.heapglass.inspect.Inspector;
import dev.heapglass.inspect.References;
import dev.heapglass.refs.SoftPolicy;
import dev.heapglass.refs.WhatIf;
import dev.heapglass.report.ReferenceView;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** What the next GC would do with each reference. */
public final class ReferenceEndpoints implements Endpoints {
    private static final int MAX_TRACES = 10_000;
    private static final int TRACES_OF_A_CLASS = 10;

    private static final Param<Integer> TRACE = Param.integer(
            "trace", "follow this many references through the rules; 10 if a class is named", 0, MAX_TRACES);
    private static final Param<SoftPolicy.Name> SOFT_POLICY =
            Param.choice("softPolicy", "what if the GC had this soft policy", SoftPolicy.Name.class);
    private static final Param<Long> MS_PER_MB =
            Param.number("msPerMb", "what if SoftRefLRUPolicyMSPerMB were this", 0, Long.MAX_VALUE);
    private static final Param<WhatIf.Span> SPAN =
            Param.choice("span", "the part of the heap to collect", WhatIf.Span.class);
    private static final Param<WhatIf.Basis> DISCOVERY =
            Param.choice("discovery", "what must lie in the span to be discovered", WhatIf.Basis.class);
    private static final Param<WhatIf.Rules> RULES = Param.choice("rules", "whose rules to apply", WhatIf.Rules.class);

    private final References references;

    public ReferenceEndpoints(Inspector inspector) {
        references = new References(inspector);
    }

    @Override
    public List<Endpoint> endpoints() {
        return List.of(Endpoint.get(
                        "/references", "What the next GC would do with each Reference, and by which rule", this::ask)
                .params(Param.CLASS, Param.TOP, TRACE, SOFT_POLICY, MS_PER_MB, SPAN, DISCOVERY, RULES)
                .example("/references?softPolicy=always-clear&top=10"));
    }

    /** For timed walks and metrics. */
    References references() {
        return references;
    }

    private Reply ask(Request request) throws InterruptedException {
        WhatIf whatIf = new WhatIf(
                request.get(SOFT_POLICY),
                request.get(MS_PER_MB).map(OptionalLong::of).orElse(OptionalLong.empty()),
                request.get(SPAN, WhatIf.Span.FULL),
                request.get(DISCOVERY),
                request.get(RULES, WhatIf.Rules.CURRENT));
        Optional<ClassPattern> classes = request.get(Param.CLASS);
        References.Answer answer = references.ask(new References.Question(
                whatIf,
                classes.orElse(new ClassPattern("*")),
                request.get(TRACE, classes.isPresent() ? TRACES_OF_A_CLASS : 0)));
        ReferenceView view = new ReferenceView(answer.report(), request.get(Param.TOP));
        return Reply.walked(answer.walk(), view::json, view::writeTo);
    }
}
