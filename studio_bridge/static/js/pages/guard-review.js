// Every held call and its answer, and what the guard noticed without holding.

import { h, keyed, region } from "../dom.js";
import { chip, empty } from "../parts/bits.js";
import { act, guardPage } from "../parts/guard.js";
import { heldCall } from "../parts/held-call.js";
import { dotted, when } from "../words.js";

const OUTCOMES = {
  approved: ["good", "Allowed, not yet run"],
  spent: ["good", "Allowed"],
  denied: ["bad", "Denied"],
  expired: ["plain", "Expired"],
  void: ["plain", "Taken back"],
  watched: ["wait", "Would have stopped"],
  asked: ["plain", "Asked in the harness"],
  stuck: ["wait", "Looked stuck"],
  paused: ["bad", "Paused"],
};

export default function reviewPage(_query, wanted) {
  const waiting = keyed(h("div.stack"), ({ id }) => id, heldCall);
  const none = empty(
    "No call is waiting.",
    "Start an agent under the guard with `squiggle with claude`.",
  );
  const answered = region(h("div"), (calls) => rows(calls, "No held call has been answered yet."));
  const noticed = region(h("div"), (events) => rows(events, "Nothing has been noticed yet."));

  function show({ calls, events }) {
    const pending = calls.filter(({ state }) => state === "pending");
    waiting.show(pending);
    none.hidden = pending.length > 0;
    answered.show(calls.filter(({ state }) => state !== "pending"));
    noticed.show(events);
  }

  const content = [
    h("h2", "Waiting"),
    none,
    waiting,
    h("h2", "Answered"),
    answered,
    h("h2", "Noticed, not held"),
    noticed,
  ];
  const shown = () =>
    waiting.querySelector(`[data-decision="${wanted}"]`)?.scrollIntoView({ block: "center" });
  return { ...guardPage("review", content, show), shown };
}

function rows(entries, otherwise) {
  return entries.length ? h("ul.panel.rows", entries.map(row)) : h("p.muted", otherwise);
}

function row({ id, state, kind, summary, agent, created, reason, answered_by, note, always }) {
  const answer =
    answered_by && `answered by ${answered_by}${always && state === "spent" ? ", always" : ""}`;
  const takeBack = { onclick: () => act(`/calls/${id}/deny`), "data-key": id };
  return h(
    "li.entry",
    h("span", chip(...OUTCOMES[state ?? kind])),
    h(
      "div.about",
      h("pre", summary),
      h("span.muted", dotted(agent, when(created), reason, answer, note)),
    ),
    state === "approved" && h("button.small", takeBack, "Take back"),
  );
}
