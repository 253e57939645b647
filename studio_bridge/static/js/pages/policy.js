// The policy that the next run gets, and a box to try a label against it.

import { get, post } from "../api.js";
import { h, region } from "../dom.js";
import { oneAtATime } from "../pace.js";
import { facts, prose } from "../parts/bits.js";
import { capital } from "../words.js";

export default function policyPage() {
  const summary = region(h("div"), drawSummary);
  const answer = region(h("div", { role: "status" }), drawVerdict);
  const check = oneAtATime(async () => {
    const text = label.value;
    answer.show(text.trim() ? (await post("/policy/check", { text })).verdict : null);
  });
  const label = h("input", {
    id: "label",
    placeholder: "Delete account",
    maxlength: 1000,
    oninput: check,
  });

  async function refresh() {
    const policy = await get("/policy").catch((error) => ({ fault: error.message }));
    summary.show(policy);
    if (!policy.fault) await check();
  }

  const how =
    "Studio never changes it. Edit `.squiggle/agent.json`, which `squiggle agent config --init` " +
    "writes. A run keeps the policy that it began with.";
  const columns = h(
    "div.columns",
    h("section.panel.stack", h("h2", "In force"), summary, h("p.muted", prose(how))),
    h(
      "section.panel.stack",
      h("h2", h("label", { for: "label" }, "Try a label")),
      h("p.muted", "See what the rail would say to a tap on a control with these words."),
      label,
      answer,
    ),
  );
  return { node: [h("h1", "Policy"), columns], refresh };
}

function drawSummary({ lines, fault }) {
  if (fault) return h("p.callout.bad.said", fault);
  const value = (name, text) => (name === "refuses" ? h("code", breakable(text)) : text);
  return facts(lines.map(([name, text]) => [capital(name), value(name, text)]));
}

const breakable = (pattern) => pattern.split(/(?<=\|)/).map((word) => [word, h("wbr")]);

function drawVerdict(verdict) {
  if (!verdict) return null;
  const [tone, headline] = verdict.blocked ? ["bad", "Blocked"] : ["good", "Allowed"];
  return h(`p.callout.${tone}`, h("b", headline), `: ${verdict.reason || "nothing matches"}.`);
}
