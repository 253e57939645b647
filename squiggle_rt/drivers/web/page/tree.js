// Reads the document into JSON whose keys are the fields of screen.model.Node.

// What lies off screen is read so that a step can scroll to it, but only this much of it.
const MOST_OFF_SCREEN = 1500;
const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]";
/** A screen reader announces these as search fields, though they have no name. */
const SEARCH_FIELDS = "input[type=search], [role=searchbox]";
const LONG_LIST = 100;
const NEIGHBOURS = 10;
// From the start of the navigation, so a page that never finishes is waited for only once.
const PARSED_WITHIN_MS = 8000;
const LOADED_WITHIN_MS = 3000;

const DOCUMENT = Math.random().toString(36).slice(2, 8);
const handles = new WeakMap();
const elements = new Map();
const collected = new FinalizationRegistry((handle) => elements.delete(handle));
let issued = 0;
/** The last reading, which is what the gate judged. */
let reading = null;

function handleOf(element) {
  if (!handles.has(element)) {
    const handle = `${DOCUMENT}.${++issued}`;
    handles.set(element, handle);
    elements.set(handle, new WeakRef(element));
    collected.register(element, handle);
  }
  return handles.get(element);
}

function groupOf(element) {
  const set = element.form ?? element.closest("[role=radiogroup], [role=tablist]");
  return `${set ? handleOf(set) : DOCUMENT} ${tidy(element.getAttribute("name"))}`;
}

function scrollAxes(element, style) {
  const may = (overflow) => overflow === "auto" || overflow === "scroll";
  return (
    (may(style.overflowX) && element.scrollWidth > element.clientWidth ? "x" : "") +
    (may(style.overflowY) && element.scrollHeight > element.clientHeight ? "y" : "")
  );
}

/** `place` says where a frame's document is drawn, and is null for the page itself. */
class Reading {
  entries = new Map();
  byHandle = new Map();
  frames = [];
  #escaped = [];
  #layers = [];
  #labels = new Map();
  #offScreen = 0;
  #needed;

  constructor(place) {
    const { offsetLeft: x, offsetTop: y, width, height } = visualViewport;
    this.view = place ? [0, 0, innerWidth, innerHeight] : [x, y, x + width, y + height];
    this.place = place ?? { x: -x, y: -y, scale: 1, holes: [], focused: true };
    this.isPage = !place;
    this.focus = this.place.focused ? focusedElement() : null;
    this.default = defaultButton(this.focus);
    this.#noteLabels(document);
  }

  tree() {
    const children = [document.body && this.#read(document.body, null, this.view, [])];
    if (this.default && !this.entries.has(this.default)) {
      const node = this.#describe(this.default, getComputedStyle(this.default), [0, 0, 0, 0]);
      children.push(Object.assign(node, { text: tidy(this.default.textContent || node.text) }));
    }
    const shown = [...this.entries.values()].filter(({ area, node }) => {
      const matters = node.takesTouches || node.text || node.label || node.scrolls;
      return sizeOf(area) && node.visible && !node.folded && (matters || node.role === "webview");
    });
    findCovers(shown, this.#layers);
    for (const entry of shown) {
      const { node, holes, element } = entry;
      node.covered = [...holes.map((hole) => this.#onScreen(hole)), ...this.place.holes];
      if (node.takesTouches || node.text) entry.face = faceOf(element);
    }
    this.focusFace = this.focus && faceOf(this.focus);
    const { scrollHeight = 0, scrollWidth = 0 } = document.scrollingElement ?? {};
    const [width, height] = [this.view[2] - this.view[0], this.view[3] - this.view[1]];
    return {
      handle: DOCUMENT,
      bounds: this.#onScreen(this.view),
      scrolls: scrollHeight > height + 1 ? "y" : scrollWidth > width + 1 ? "x" : "",
      children: [...children, ...this.#escaped].filter(Boolean),
    };
  }

  /** Where the document inside a frame is drawn. */
  placeOf({ element, box, node }) {
    const style = getComputedStyle(element);
    const zoom = (box[2] - box[0]) / (element.offsetWidth || 1);
    const [x, y] = this.#onScreen([
      box[0] + (element.clientLeft + parseFloat(style.paddingLeft)) * zoom,
      box[1] + (element.clientTop + parseFloat(style.paddingTop)) * zoom,
    ]);
    const scale = zoom * this.place.scale;
    return { x, y, scale, holes: node.covered ?? [], focused: element === this.focus };
  }

  #onScreen(box) {
    const { x, y, scale } = this.place;
    return box.map((value, index) => Math.round(value * scale + (index % 2 ? y : x)));
  }

  /** `element.labels` searches the whole document each time. */
  #noteLabels(root) {
    for (const label of root.querySelectorAll("label")) {
      const control = controlOf(label);
      if (control) this.#labels.set(control, [...(this.#labels.get(control) ?? []), label]);
    }
  }

  #describe(element, style, box) {
    const control = element.localName === "label" ? controlOf(element) : null;
    const standsIn = control && isDrawnByLabel(control);
    const subject = standsIn ? control : element;
    const scrolls = scrollAxes(element, style);
    const clickable = isClickable(element, style);
    const drawn = generatedBy(element);
    const given = roleOf(subject);
    const icon = (!given || given === "image") && isIcon(element, style, box, drawn);
    const role = given ?? (icon && !clickable ? "image" : scrolls ? "list" : "group");
    const pressed = control ?? element;
    const form = (control || (role !== "link" && CONTROLS.test(role))) && formOf(pressed);
    const label = labelOf(element, this.#labels);
    const touchable = style.pointerEvents !== "none";
    const fillsView = touchable && sizeOf(overlap(box, this.view)) >= sizeOf(grow(this.view, -1));
    const claimsModal = element.ariaModal === "true";
    const node = {
      role,
      bounds: this.#onScreen(box),
      id: idOf(control ?? element),
      alias: htmlId(subject),
      label: control ? tidy(`${label} ${lentWords(element, control)}`) : label,
      placeholder: tidy(element.getAttribute("placeholder")) || (!label && element.matches(SEARCH_FIELDS) ? "Search" : ""),
      kind: isDescribedByFlutter(element) ? "" : element.localName,
      url: role === "link" ? tidy(String(element.href ?? "")) : "",
      group: /^(radio|tab)$/.test(role) ? groupOf(subject) : "",
      form: form ? handleOf(form) : "",
      submits: Boolean(form) && submits(pressed),
      heading: element.matches(HEADINGS) || Boolean(this.entries.get(parentOf(element))?.node.heading),
      icon_names: role === "image" && sizeOf(box) ? iconNames(element, true) : undefined,
      clickable,
      draggable: isDraggable(element, style),
      // An app may keep touches from the field that it has given the focus.
      accessible: role === "field" && element === this.focus,
      echo: Boolean(control && !standsIn && control.checkVisibility()),
      default: element === this.default,
      enabled: !subject.matches(":disabled, [aria-disabled=true]"),
      visible: style.visibility === "visible",
      focused: subject === this.focus,
      selected: element.ariaSelected === "true" || element.matches("option:checked"),
      ...(clickable || given ? stateOf(subject, this.#labels.get(subject) ?? []) : {}),
      // aria-modal is only a claim. Touches are kept out by covering the view.
      modal: this.isPage && (element.matches("dialog:modal") || (claimsModal && fillsView)),
      scrolls,
      clips:
        role === "webview" ||
        (!/visible/.test(style.overflow) && !/^(inline|contents)$/.test(style.display)),
      children: [],
      ...valueOf(subject),
    };
    // What is on the prototype stays out of the JSON.
    return Object.setPrototypeOf(node, {
      subject,
      touchable,
      takesTouches: clickable,
      drawn,
      icon,
      inline: style.display === "inline" || element.localName === "slot",
      flows: !/^(field|picker|slider)$/.test(role) && flowsInText(element, style),
      layer: Number(style.zIndex) || 0,
    });
  }

  #read(element, clipper, clip, ids) {
    const style = getComputedStyle(element);
    if (style.display === "none" || element.localName === "noscript") return null;
    // The inside of a closed <details> still has a place and a size.
    if (style.display !== "contents" && !element.checkVisibility()) return null;
    const labels = this.#labels.get(element);
    if (labels?.some((each) => each.checkVisibility()) && isDrawnByLabel(element)) return null;
    if (shadowOf(element)) this.#noteLabels(shadowOf(element));
    const box = boxOf(element.getBoundingClientRect());
    const node = this.#describe(element, style, box);
    // The page's own overflow belongs to the viewport.
    if (element === document.body) {
      Object.assign(node, { role: node.role === "field" ? "field" : "group", scrolls: "" });
      node.clips = node.draggable = false;
    }
    const floats = /fixed|absolute/.test(style.position) && "offsetParent" in element;
    const escapes = floats && clipper && !lineage(element.offsetParent).includes(clipper);
    const around = escapes ? this.view : clip;
    const entry = { element, node, box, area: overlap(box, around), holes: [] };
    this.#keep(entry, style);
    const inner = node.clips ? element : escapes ? null : clipper;
    const within = node.id ? [...ids, node.id] : ids;
    this.#readChildren(entry, inner, node.clips ? entry.area : around, within);
    if (!escapes) return node;
    // It is drawn outside a parent that clips, so it moves up, still inside its parents' ids.
    this.#escaped.push(
      ids.reduceRight((child, id) => ({ id, bounds: node.bounds, children: [child] }), node),
    );
    return null;
  }

  #keep(entry, style) {
    const { element, node, area } = entry;
    this.entries.set(element, entry);
    if (!sizeOf(area)) this.#offScreen += 1;
    else if (style.position !== "static" && (style.position !== "relative" || node.layer > 0)) {
      this.#layers.push(entry);
    }
    if (node.role === "webview" && sizeOf(entry.box) && node.visible) this.frames.push(entry);
  }

  #readChildren(entry, clipper, clip, ids) {
    const { element, node } = entry;
    const children = childrenOf(element);
    const skipped = this.#farOff(children, clip);
    const runs = [new Run()];
    this.#addGenerated(entry, runs[0], false);
    for (const each of children) {
      if (each.nodeType === Node.TEXT_NODE) runs.at(-1).addText(each, each.data);
      if (each.nodeType !== Node.ELEMENT_NODE) continue;
      if (skipped.has(each) || this.#isPastBudget(each, clip)) {
        node.partial = true;
        continue;
      }
      const child = this.#read(each, clipper, clip, ids);
      if (child && !child.flows) runs.push(new Run().addChild(child), new Run());
      else if (child && onlyStyles(child)) runs.at(-1).addText(each, child.words, child);
      else if (child) runs.at(-1).addChild(child);
    }
    this.#addGenerated(entry, runs.at(-1), true);
    const spoken = runs.filter((run) => tidy(run.own));
    const apart = spoken.length > 1 && !node.clickable && node.text === undefined;
    for (const run of runs) {
      if (apart && spoken.includes(run)) node.children.push(this.#nodeFor(run, entry, clip));
      else node.children.push(...run.children);
    }
    const words = apart ? "" : tidy(spoken.map((run) => run.say(node.clickable)).join(" "));
    if (node.text === undefined) node.text = words;
    else if (node.subject !== element) node.label = tidy(`${words} ${node.label}`);
    if (node.role === "group" && node.text) node.role = "text";
    const whole = element.localName === "br" ? " " : runs.map((run) => run.whole).join(" ");
    const isInputButton = node.kind === "input" && node.role === "button";
    Object.getPrototypeOf(node).words = isInputButton ? node.text : node.icon ? "" : whole;
    this.#finish(element, node);
  }

  /** What CSS draws before or after an element's children: words, or an icon. */
  #addGenerated({ element, node, box }, run, isAfter) {
    const drawn = node.drawn[Number(isAfter)];
    if (drawn?.text) run.addText(element, drawn.text);
    if (!drawn?.names || node.icon) return;
    const picture = {
      role: "image",
      bounds: this.#onScreen(generatedBox(element, box, drawn, isAfter)),
      icon_names: tidyNames([...drawn.names, ...iconClasses(element)]),
      visible: node.visible,
      children: [],
    };
    run.addChild(Object.setPrototypeOf(picture, { words: "" }));
  }

  /** Text that has no element of its own, since it lies between blocks. */
  #nodeFor(run, { element, node: parent }, clip) {
    const box = run.box();
    const { visible, touchable, heading } = parent;
    const text = tidy(run.say(false));
    const bounds = this.#onScreen(box);
    const node = { role: "text", bounds, text, visible, heading, children: run.children };
    Object.setPrototypeOf(node, { touchable });
    this.entries.set(run, { element, node, box, area: overlap(box, clip), holes: [] });
    return node;
  }

  #finish(element, node) {
    const [only, ...more] = node.children;
    if (node.role === "image" && only?.icon && !only.clickable && !only.label && !more.length) {
      Object.assign(node, { text: only.text, children: [] });
      Object.getPrototypeOf(node).icon = true;
    }
    const icon = node.clickable && !node.id && !node.label && !tidy(node.words) && !node.text;
    if (icon && !node.takes && !node.placeholder) {
      const byLooks = !CONTROLS.test(node.role) && nameByLooks(element, getComputedStyle(element));
      node.id = byLooks || iconName(element);
    }
    joinParts(node, element);
    if (node.clickable && !/[\p{L}\p{N}]/u.test(node.label + node.words + node.text)) {
      node.icon_names = iconNames(element, node.icon || node.role === "image");
    } else if (node.clickable && node.icon) {
      node.icon_names = iconNames(element, true);
    } else if (node.clickable) {
      dropGlyphs(node);
    }
    // react-native-web gives a Switch's testID to a wrapper, and all else to the input inside it.
    const input = node.children.at(-1);
    if (input?.kind === "input" && input.role === "switch" && !input.id && node.role === "group") {
      const [outer, inner] = [node, input].map(({ bounds }) => String(bounds));
      if (outer === inner) [input.id, node.id, node.clickable] = [node.id, "", false];
    }
    if (node.clickable || node.text || node.label || node.id || node.role === "webview") {
      node.handle = handleOf(element);
      this.byHandle.set(node.handle, this.entries.get(element));
    }
  }

  /** The rows of a long list that are neither in view nor near it, nor at its ends. */
  #farOff(children, clip) {
    if (children.length <= LONG_LIST) return new Set();
    const rows = children.filter((each) => each.nodeType === Node.ELEMENT_NODE);
    if (rows.length <= LONG_LIST) return new Set();
    const far = new Set(rows);
    rows.forEach((row, index) => {
      if (index && index < rows.length - 1 && !this.#mayShow(row, clip)) return;
      const near = rows.slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS + 1);
      for (const each of near) far.delete(each);
    });
    return far;
  }

  #isPastBudget(element, clip) {
    return this.#offScreen > MOST_OFF_SCREEN && !this.#mayShow(element, clip);
  }

  /** What is off screen can still hold something that is drawn on it, so points are tried too. */
  #mayShow(element, clip) {
    if (!this.#needed) {
      const [left, top, right, bottom] = this.view;
      const found = [this.focus, this.default];
      for (let y = top + 20; y < bottom; y += (bottom - top) / 12) {
        const across = [0.15, 0.5, 0.85].map((share) => left + (right - left) * share);
        found.push(...across.map((x) => elementAt([x, y])));
      }
      this.#needed = new Set(found.flatMap(lineage));
    }
    if (this.#needed.has(element)) return true;
    const box = boxOf(element.getBoundingClientRect());
    if (sizeOf(box)) return sizeOf(overlap(box, clip)) > 0;
    return element.firstElementChild !== null && getComputedStyle(element).display !== "none";
  }
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A page that has just begun is waited for, or its blank start would pass for the result. */
async function loaded() {
  const limit = () => (document.readyState === "loading" ? PARSED_WITHIN_MS : LOADED_WITHIN_MS);
  while (document.readyState !== "complete" && performance.now() < limit()) {
    await pause(20);
  }
}

async function read(place) {
  if (!place) await loaded();
  for (askForSemantics(); isFlutterStarting(); askForSemantics()) await pause(20);
  // An app that is on screen must be linked by now, or its first render would go unhinted.
  await Promise.race([globalThis.squiggleLink?.dial(), pause(2000)]);
  reading = new Reading(place);
  const tree = reading.tree();
  tree.title = String(document.title).slice(0, 200);
  const frames = reading.frames.map((entry) => ({
    handle: entry.node.handle,
    place: reading.placeOf(entry),
    shown: sizeOf(entry.area) > 0 || entry.element === reading.focus,
  }));
  const answer = { tree: JSON.stringify(tree, withoutDefaults), frames, clickStopped };
  clickStopped = false;
  return answer;
}

function withoutDefaults(key, value) {
  const isItem = Array.isArray(this);
  const isDefault = /^(enabled|visible)$/.test(key) ? value : value === "" || value === false;
  return isDefault && !isItem && !/^(checked|pressed|expanded)$/.test(key) ? undefined : value;
}
