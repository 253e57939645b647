// Building the page. Text only ever becomes a text node, so nothing that an app says is markup.

/** `h("a.big", {href}, "text")`. Children that are null or false are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.entries(value).forEach((each) => node.style.setProperty(...each));
    else if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((each) => each || each === 0));
  return node;
}

/** Gives `node` a `show(data)` that redraws it if the data differs, and keeps the focus. */
export function region(node, draw) {
  let shown = null;
  node.show = (data) => {
    const wanted = JSON.stringify(data);
    if (wanted === shown) return;
    shown = wanted;
    const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
    fill(node, draw(data));
    if (key) node.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  };
  return node;
}

/** Gives `node` a `show(entries)` that keeps a child for each id, and passes it its entry. */
export function keyed(node, idOf, make) {
  const children = new Map();
  const show = (entry) => {
    const id = idOf(entry);
    // A new child goes last, so that no button moves under the pointer.
    if (!children.has(id)) children.set(id, node.appendChild(make(entry)));
    return children.get(id).show(entry);
  };
  node.show = (entries) => {
    const ids = entries.map(idOf);
    for (const [id, child] of children) {
      if (ids.includes(id)) continue;
      children.delete(id);
      child.remove();
    }
    return Promise.all(entries.map(show));
  };
  return node;
}
