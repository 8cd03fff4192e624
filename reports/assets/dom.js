// The scripts of a page are joined into one module. Users' text only ever becomes text nodes.

const DATA = JSON.parse(document.getElementById("data").textContent);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A copy of a template: its `root`, and its elements by their data-slot. */
function part(name) {
  const { content } = document.getElementById(`${name}-part`);
  const root = document.importNode(content.firstElementChild, true);
  const slots = [...root.querySelectorAll("[data-slot]")].map((slot) => [slot.dataset.slot, slot]);
  return { root, ...Object.fromEntries(slots) };
}

/** Set an element's text, and hide it if there is none. */
function tell(slot, text) {
  slot.textContent = text || "";
  slot.hidden = !text;
}

function fill(slot, children) {
  const all = new DocumentFragment();
  for (const child of children) all.append(child);
  slot.replaceChildren(all);
}

const thousands = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;

/** As the commands write it: halves go to the even number, and only nothing is 0%. */
function percent(share) {
  const exact = share * 100;
  const rounded = exact % 1 === 0.5 ? 2 * Math.round(exact / 2) : Math.round(exact);
  if (share > 0 && rounded === 0) return "<1%";
  return share < 1 && rounded === 100 ? ">99%" : `${rounded}%`;
}

/** The stretch of an element's text between two offsets. */
function rangeIn(roots, start, end) {
  const range = new Range();
  let at = 0;
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); at += node.length) {
      if (at <= start && start < at + node.length) range.setStart(node, start - at);
      if (end <= at + node.length) return range.setEnd(node, end - at), range;
    }
  }
  return null;
}

function highlight(name, range) {
  if (range) CSS.highlights?.set(name, new Highlight(range));
  else CSS.highlights?.delete(name);
}
