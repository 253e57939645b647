// Small pieces that several pages use.

import { h } from "../dom.js";

const NOTE = "Note to send with Deny";

/** Studio's own sentence, with what stands between backticks set as code. */
export const prose = (text) =>
  text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

export const chip = (tone, text, title) => h(`span.chip.${tone}`, { title }, text);

export function empty(headline, ...advice) {
  const lines = advice.map((each) => h("p", typeof each === "string" ? prose(each) : each));
  return h("div.empty", h("p.headline", prose(headline)), lines);
}

/** A list of [name, value] pairs, less those that have no value. */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value);
  return h(
    "dl.facts",
    known.map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
}

export function select(label, options, chosen, onchange) {
  const choices = Object.entries(options).map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  const attributes = { "aria-label": label, "data-key": label };
  return h("select", { ...attributes, onchange: ({ target }) => onchange(target.value) }, choices);
}

export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    return submit();
  };
  return h(selector, { onsubmit }, children);
}

export function denyForm(send, label = NOTE) {
  const note = h("input", { "aria-label": label, placeholder: NOTE, maxlength: 2000 });
  return form("form.deny", () => send({ note: note.value }), note, h("button", "Deny"));
}
