// A device that this Studio holds: its live screen, and the person's steps on it.

import { get, getBlob, post } from "../api.js";
import { fill, h, region } from "../dom.js";
import { refreshPage } from "../router.js";
import { STEP_TONES, capital } from "../words.js";
import { select } from "./bits.js";
import { inspector, itemAt, selectorFor } from "./inspector.js";
import { flowPicker, keypad } from "./remote.js";
import { box, pictureOf, screen, shading } from "./screen.js";
import { isSame, treeList } from "./tree.js";
import { tunables } from "./tunables.js";

const CLICKS = { inspect: "A click inspects", tap: "A click taps" };

export function driving() {
  let [frame, picked, click] = [null, null, "inspect"];
  const glass = h("div.glass", { onclick: pointAt });
  const outcome = h("div", { role: "status" });
  const details = region(h("div.stack"), ({ selector }) => inspector(picked, selector, tap));
  const list = region(h("div.pane"), () => treeList(frame.tree.items, pick, picked));

  async function refresh() {
    // A hidden tab stops looking, which in time frees the device.
    if (document.hidden) return;
    const { sight, tree, fault } = await get("/device/screen");
    if (fault) {
      frame = null;
      return fill(glass, h("div.screen.absent", capital(fault)));
    }
    if (sight === frame?.sight) return;
    frame = { sight, tree, picture: await pictureOf(await getBlob(`/device/screen/${sight}`)) };
    pick(picked && tree.items.find((item) => isSame(item, picked)));
  }

  function pick(item) {
    if (!frame) return;
    const { tree } = frame;
    picked = item;
    const mark = picked && box("i.picked", picked.bounds, tree.size);
    fill(
      glass,
      screen(frame, "The device's screen, with blocked controls shaded", shading(tree), mark),
    );
    details.show({ picked, selector: picked && selectorFor(picked, tree) });
    list.show([tree, picked]);
  }

  function pointAt({ clientX, clientY, target }) {
    const area = target.closest(".screen")?.getBoundingClientRect();
    if (!frame || !area) return;
    const shares = [(clientX - area.left) / area.width, (clientY - area.top) / area.height];
    const point = shares.map((share, axis) => Math.floor(share * frame.tree.size[axis]));
    return click === "tap"
      ? step("tap", { sight: frame.sight, point })
      : pick(itemAt(frame.tree, point));
  }

  function tap({ ref }) {
    return step("tap", { sight: frame?.sight ?? 0, ref });
  }

  async function step(verb, body) {
    const { status, message, may_ask } = await post(`/device/${verb}`, body);
    const ask =
      may_ask && h("button.small", { onclick: () => step("escalate") }, "Ask for approval");
    const said = [h("span.said", capital(message)), ask];
    fill(outcome, status !== "waiting" && h(`div.callout.heading.${STEP_TONES[status]}`, said));
    await refreshPage();
  }

  const node = h(
    "div.device",
    h(
      "div.stack",
      select("What a click does", CLICKS, click, (value) => (click = value)),
      glass,
    ),
    h(
      "div.stack",
      outcome,
      h(
        "div.columns",
        h("section.panel.stack", h("h2", "On screen"), details, list),
        h("div.stack", keypad(step), tunables(step), flowPicker()),
      ),
    ),
  );
  return { node, refresh };
}
