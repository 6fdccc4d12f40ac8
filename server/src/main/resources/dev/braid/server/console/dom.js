// The only ways in which the page is changed. Strings become text, and never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Leaves equal text alone, so that a selection survives and a screen reader does not repeat it. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Makes a list show some items. Their nodes are kept, and with them the keyboard's focus. */
export function sync(list, items, keyOf, create, update) {
  const keys = new Set(items.map(keyOf));
  const kept = new Map();
  for (const node of [...list.children]) {
    if (keys.has(node.dataset.key)) kept.set(node.dataset.key, node);
    else node.remove();
  }
  items.forEach((item, place) => {
    const node = kept.get(keyOf(item)) ?? create();
    node.dataset.key = keyOf(item);
    if (list.children[place] !== node) list.insertBefore(node, list.children[place] ?? null);
    update(node, item);
  });
}
