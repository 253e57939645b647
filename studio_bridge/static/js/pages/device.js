// The Device view: take a free device and drive it, or watch one that a run holds.

import { get, post } from "../api.js";
import { fill, h, keyed, region } from "../dom.js";
import { chip, form } from "../parts/bits.js";
import { approvalCard } from "../parts/card.js";
import { driving } from "../parts/driving.js";
import { aged, meters } from "../parts/run.js";
import { watching } from "../parts/watching.js";
import { refreshPage } from "../router.js";
import { capital, dotted } from "../words.js";

const take = (device) => post("/device/take", { device }).then(refreshPage);
const free = () => post("/device/leave", {}, { keepalive: true });

export default function devicePage() {
  let [known, driver, card, holding] = [null, null, null, false];
  const head = region(h("div.heading"), drawHead);
  const ended = region(h("div", { role: "status" }), drawEnded);
  const [cardSlot, driverSlot] = [h("div.holds-card"), h("div")];
  const watched = keyed(h("div.stack"), ({ run }) => run.id, watching);
  const devices = region(h("ul.panel.rows"), drawDevices);
  const chooser = h("section.stack", h("h2", "Take a device"), devices, addressForm());
  get("/devices")
    .then((found) => (known = found))
    .then(refreshPage);

  async function refresh() {
    const { live, own, playing, result, decision } = await get("/device");
    holding = Boolean(own && !own.ending);
    const drives = holding && !playing;
    head.show(drives && aged(own));
    ended.show(own?.ending && { own, result });
    devices.show({ known, held: live.map(({ run }) => run.device) });
    chooser.hidden = holding;
    if (drives !== Boolean(driver)) {
      driver = drives ? driving() : null;
      fill(driverSlot, driver?.node);
    }
    // An answered card stays, as one line, until the next step.
    if (decision ? decision !== card?.id : !holding || own.actions !== card?.actions) {
      card = decision && { id: decision, actions: own.actions, ...approvalCard(decision, "h2") };
      fill(cardSlot, card?.node);
    }
    driverSlot.hidden = Boolean(decision);
    await Promise.all([card?.refresh(), driver?.refresh(), watched.show(drives ? [] : live)]);
  }

  return {
    node: [head, ended, cardSlot, driverSlot, watched, chooser],
    refresh,
    busy: () => holding,
    leave: () => holding && free().catch(() => {}),
  };
}

function drawHead(run) {
  if (!run) return h("h1", "Device");
  const leave = h(
    "button",
    { onclick: () => free().then(refreshPage), "data-key": "free" },
    "Free the device",
  );
  return [h("div.line", h("h1", run.device), chip("live", run.id)), meters(run), leave];
}

function drawEnded(ended) {
  if (!ended) return null;
  const { own, result } = ended;
  const tone = result ? (result.status === "passed" ? "good" : "bad") : "plain";
  const headline = result ? `${result.name} ${result.status}.` : `${own.device} is free.`;
  const replay = h("a", { href: `#/runs/${own.id}` }, `Replay ${own.id}`);
  return h(`p.callout.said.${tone}`, h("b", headline), ` ${capital(own.end_reason)} `, replay);
}

function drawDevices({ known, held }) {
  if (!known) return h("li.muted", "Looking for devices…");
  const listed = !known.default || known.devices.some(({ address }) => address === known.default);
  const preferred = listed ? [] : [{ address: known.default, name: "this project's default" }];
  return [...preferred, ...known.devices].map(({ address, name, advice }) =>
    h(
      "li.heading",
      h("div.about.grow", h("b", address), h("span.muted", dotted(name, advice))),
      held.includes(address)
        ? chip("plain", "In use")
        : h(
            "button",
            { onclick: () => take(address), "aria-label": `Take ${address}`, "data-key": address },
            "Take",
          ),
    ),
  );
}

function addressForm() {
  const placeholder = "Or an address: wda:URL, appium:URL, web:URL";
  const address = h("input.grow", { "aria-label": "Device address", placeholder, required: true });
  return form("form.toolbar", () => take(address.value), address, h("button", "Take address"));
}
