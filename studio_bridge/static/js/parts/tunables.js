// The values that the running app lets Squiggle set.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { facts, prose, select } from "./bits.js";

export function tunables(step) {
  const list = h("div");
  const load = async () => {
    const { tunables: found, why } = await get("/device/tunables");
    const rows = found.map((each) => [
      each.name,
      control(each, (value) => step("tune", { name: each.name, value })),
    ]);
    fill(list, rows.length ? facts(rows) : h("p.muted", prose(why ?? "The app declares none.")));
  };
  const again = h("button.small", { onclick: load }, "Refresh");
  load();
  return h("section.panel.stack", h("div.heading", h("h2", "Tunables"), again), list);
}

function control({ name, value, range, choices }, set) {
  if (choices) {
    const options = Object.fromEntries(choices.entries());
    return select(name, options, String(choices.indexOf(value)), (index) => set(choices[index]));
  }
  if (!range) {
    const onchange = ({ target }) => set(target.checked);
    return h("input", { type: "checkbox", "aria-label": name, checked: value, onchange });
  }
  const [min, max] = range;
  const whole = [min, max, value].every(Number.isInteger) && max - min > 1;
  const reading = h("output", value);
  const slider = h("input.grow", {
    type: "range",
    "aria-label": name,
    min,
    max,
    step: whole ? 1 : (max - min) / 100,
    value,
    oninput: () => (reading.value = slider.value),
    onchange: () => set(slider.valueAsNumber),
  });
  return h("span.line", slider, reading);
}
