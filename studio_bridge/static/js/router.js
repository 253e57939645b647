// Which page the address names. A page is {node, refresh?, shown?, leave?, busy?}.

import { fill, h } from "./dom.js";
import { clearTrouble } from "./notices.js";
import { oneAtATime } from "./pace.js";
import { empty } from "./parts/bits.js";
import { capital } from "./words.js";

const PAGES = [
  [/^\/runs$/, "runs"],
  [/^\/decisions\/([\w-]+)$/, "decision"],
  [/^\/runs\/([\w-]+)$/, "replay"],
  [/^\/device$/, "device"],
  [/^\/policy$/, "policy"],
  [/^\/guard(?:\/review(?:\/([\w-]+))?)?$/, "guard-review"],
  [/^\/guard\/learned$/, "guard-learned"],
  [/^\/guard\/settings$/, "guard-settings"],
];

const main = document.querySelector("main");
let page = null;
let visits = 0;

export async function openPage() {
  const visit = ++visits;
  const [path, query] = (location.hash.slice(1) || "/runs").split("?");
  closePage();
  clearTrouble();
  const opened = await build(path, new URLSearchParams(query));
  if (visit !== visits) return opened.leave?.();
  page = opened;
  fill(main, page.node);
  markSection(path);
  scrollTo(0, 0);
  if (visit > 1) main.focus({ preventScroll: true });
  page.shown?.();
}

export function closePage() {
  page?.leave?.();
  page = null;
}

/** Whether the person is in the middle of something that a change of page would spoil. */
export const isBusy = () => Boolean(page?.busy?.());

export const refreshPage = oneAtATime(async () => page?.refresh?.());

async function build(path, query) {
  try {
    const [pattern, name] = PAGES.find(([each]) => each.test(path)) ?? [];
    if (!name) throw new Error("Studio has no such page.");
    const { default: make } = await import(`./pages/${name}.js`);
    const made = make(query, ...pattern.exec(path).slice(1));
    await made.refresh?.();
    return made;
  } catch (error) {
    const back = h("a", { href: "#/runs" }, "Back to the runs");
    return { node: [h("h1", "Nothing to show"), empty(capital(error.message), back)] };
  }
}

function markSection(path) {
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = `#${path}`.startsWith(link.hash) ? "page" : null;
  }
}
