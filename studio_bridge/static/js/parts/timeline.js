// A run's steps, twice: as a filmstrip, and as a list with its refusals and decisions.

import { fill, h, region } from "../dom.js";
import { STEP_TONES, capital, lasted, minutes, verdictOn } from "../words.js";
import { chip } from "./bits.js";
import { loadFrame, screen, touches } from "./screen.js";

/** The strip is one tab stop: the arrow keys move between its cells. */
export function filmstrip(run, choose) {
  const node = h("div.filmstrip.panel", { tabindex: 0, role: "group", "aria-label": "Filmstrip" });
  const inView = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((each) => each.isIntersecting)) {
      inView.unobserve(target);
      target.develop();
    }
  });
  node.show = (steps) => {
    for (const step of steps) {
      const cell = node.children[step.number - 1] ?? node.appendChild(h("button.cell"));
      if (cell.dataset.status === step.status) continue;
      Object.assign(cell.dataset, { status: step.status, step: step.number });
      Object.assign(cell, { tabIndex: -1, title: step.title, onclick: () => choose(step.number) });
      cell.ariaLabel = `Step ${step.number}: ${step.title}`;
      cell.develop = () => develop(cell, run, step);
      inView.observe(cell);
    }
  };
  return node;
}

async function develop(cell, run, step) {
  const frame = await loadFrame(run, step.frame_before, true);
  const marks = frame.tree && touches(step.points, frame.tree.size);
  fill(cell, screen(frame, `Before step ${step.number}`, marks), h("span", step.number));
}

export function stepList(choose) {
  return region(h("ol.steps.panel", { "aria-label": "Steps" }), ({ started, steps, decisions }) =>
    [
      ...steps.map((step) => [step.at, stepRow(step, step.at - started, choose)]),
      ...decisions.map((decision) => [decision.created, decisionRow(decision)]),
    ]
      .sort(([one], [other]) => one - other)
      .map(([, row]) => h("li", row)),
  );
}

function stepRow(step, offset, choose) {
  const { number, status } = step;
  return h(
    "button.step",
    { onclick: () => choose(number), "data-step": number, "data-key": `step-${number}` },
    h("span.muted", number),
    h("bdi", capital(step.title)),
    status !== "done" && chip(STEP_TONES[status], status),
    step.unchecked && chip("wait", "unchecked"),
    h("time.muted", { title: `took ${lasted(step.seconds)}` }, minutes(offset)),
  );
}

function decisionRow(decision) {
  const [tone, headline] = verdictOn(decision);
  const link = { href: `#/decisions/${decision.id}`, "data-key": decision.id };
  return h(`a.asked.${tone}`, link, h("b", decision.id), " ", headline);
}
