// A call that the guard holds, and the person's answer to it.

import { h, region } from "../dom.js";
import { now } from "../words.js";
import { denyForm, facts, form } from "./bits.js";
import { countdown } from "./countdown.js";
import { act } from "./guard.js";

const SUMMARY_LENGTH = 200;
const LATE =
  "The agent has stopped waiting. An allow lets this call through once, when it tries again.";

export function heldCall({ id, agent, summary, length, folder, rule, reason }) {
  const timing = region(h("div.status"), drawTiming);
  const allowing = region(h("div.toolbar"), (call) =>
    call.proposed ? drawProposal(call) : drawAllow(call),
  );
  const denying = denyForm(
    (body) => act(`/calls/${id}/deny`, body),
    `Note to send with Deny on ${id}`,
  );
  const cut = `Only the start and the end of its ${length.toLocaleString()} characters are shown.`;
  const node = h(
    "article.held.panel",
    { "data-decision": id },
    timing,
    h(
      "div.why",
      h("div.stack", h("h3", `${agent} wants to run`), h("pre.command", summary)),
      length > SUMMARY_LENGTH && h("p.callout.wait", cut),
      facts([
        ["Why it stopped", reason],
        ["Rule", rule],
        ["Folder", folder],
      ]),
    ),
    h("div.actions", denying, allowing),
  );
  node.show = ({ created, waits_until, proposed, always }) => {
    timing.show({ id, created, expires: waits_until, late: waits_until <= now() });
    allowing.show({ id, proposed, always });
  };
  return node;
}

function drawTiming(call) {
  if (call.late) return h("div.plain", h("span", h("b", `${call.id} · `), LATE));
  return h("div.wait", h("b", `${call.id} · Waiting for approval`), countdown(call));
}

function drawAllow({ id }) {
  // The second half of a double click would land on the next call, which has moved up.
  const allow = (always) => ({
    onclick: ({ detail }) => detail < 2 && act(`/calls/${id}/allow`, { always }),
  });
  return [
    h("button", allow(true), "Always allow"),
    h("button.primary", allow(false), "Allow once"),
  ];
}

function drawProposal({ id, always }) {
  const code = h("input.code", { inputmode: "numeric", required: true, autocomplete: "off" });
  return form(
    "form.toolbar",
    () => act(`/calls/${id}/allow`, { always, code: code.value }),
    h("label.line", "Code from ", h("code", "guard allow"), code),
    h("button.primary", always ? "Confirm: always allow" : "Confirm: allow once"),
  );
}
