// Shows the view that the address names.

import { json, Problem } from "./api.js";
import { button, byId, div, element, paragraph } from "./dom.js";
import { withProgress } from "./progress.js";
import { current, href } from "./route.js";
import { startTheme } from "./theme.js";
import { VIEWS } from "./views/all.js";
import { Unasked, Visit } from "./visit.js";

const GONE = 410;

let controller = new AbortController();

/** @param {boolean} asked whether the user asked for costly work */
async function show(asked) {
  controller.abort();
  const mine = (controller = new AbortController());
  const { name, params } = current();
  const view = VIEWS.find((candidate) => candidate.name === name) ?? VIEWS[0];
  const heading = element("h1", { tabIndex: -1 }, view.title);
  const body = element("div", { className: "stack", ariaBusy: "true" });
  const visit = new Visit(body, params, asked, mine.signal, (query, walk) => {
    if (href(name, query) !== href(name, current().params)) {
      history.pushState(null, "", href(name, query));
    }
    void show(walk);
  });
  document.title = `${view.title} · heapglass`;
  byId("view", HTMLElement).replaceChildren(element("header", {}, heading, paragraph("quiet", view.about)), body);
  for (const link of byId("nav", HTMLElement).querySelectorAll("a")) {
    link.ariaCurrent = link.hash === href(view.name) ? "page" : null;
  }
  heading.focus();
  try {
    await withProgress(view.render(visit), mine);
  } catch (error) {
    visit.add(explain(error, visit));
  }
  body.ariaBusy = "false";
  if (document.activeElement === heading) {
    body.querySelector(/** @type {"a"} */ (".takes-focus"))?.focus({ preventScroll: true });
  }
}

/**
 * @param {unknown} error
 * @param {Visit} visit
 */
function explain(error, visit) {
  /** @type {(text: string, label: string, params?: Visit["params"]) => HTMLElement} */
  const offer = (text, label, params = visit.params) =>
    div(
      "panel offer",
      paragraph("", text),
      button(label, () => visit.again(params, true), "primary"),
    );
  if (error instanceof Unasked) {
    return offer(error.message, "Walk the heap");
  } else if (visit.signal.aborted) {
    return offer("Cancelled.", "Start again");
  } else if (error instanceof Problem && error.status === GONE) {
    return div(
      "panel offer",
      paragraph("", "This link names an object of a graph that the agent no longer keeps."),
      element("a", { href: href("holders") }, "Start from the top"),
    );
  } else if (!(error instanceof Problem)) {
    reportError(error);
  }
  return element(
    "div",
    { className: "notice error", role: "alert" },
    paragraph("", error instanceof Error ? error.message : String(error)),
    button("Try again", () => visit.again(visit.params, visit.asked)),
  );
}

function buildNavigation() {
  for (const [group, views] of d3.group(VIEWS, (view) => view.group)) {
    if (group) {
      const links = views.map((view) => element("a", { href: href(view.name) }, view.title));
      byId("nav", HTMLElement).append(element("h2", {}, group), ...links);
    }
  }
}

async function nameTheJvm() {
  const { jvm } = await json("history", { top: 1 });
  byId("jvm", HTMLElement).textContent = `pid ${jvm.pid} · JDK ${jvm.version} · ${jvm.collector.toUpperCase()}`;
}

startTheme();
buildNavigation();
addEventListener("hashchange", () => void show(false));
void show(false);
// The view reports an agent that does not answer.
nameTheJvm().catch(() => {});
