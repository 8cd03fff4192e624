// A document, a part at a time. Offsets count code points, and the address names the marked place.

const AROUND = 3000; // characters that are loaded on each side of a place
const MOST_MARKED = 200_000; // that are loaded at once. The rest comes as it is read
const NARROW = 600; // pixels
const tools = find("#tools");
const text = find("#text");
const slider = find("[type=range]", tools);
let parts = []; // neighbours, in order
let marked = { start: 0, end: 0 };
let reached = 0; // the place that is being read
let journey = 0; // a later jump overtakes whatever is still loading

const partAt = (at) => call("GET", `reading?${new URLSearchParams({ name: DATA.name, at })}`);

/** On a phone, prose that was wrapped for a wider page is joined again. Offsets stay as they are. */
const reflowed = (stored) => (innerWidth > NARROW ? stored : stored.replace(/(?<=^.{50,100})\r?\n(?=\S)/gm, (end) => " ".repeat(end.length)));

function drawPart(part) {
  const points = [...reflowed(part.text)];
  const [from, to] = [marked.start, marked.end].map((at) => Math.min(points.length, Math.max(0, at - part.start)));
  const piece = (...span) => points.slice(...span).join("");
  const pieces = from < to ? [piece(0, from), element("mark", "", piece(from, to)), piece(to)] : [piece(0)];
  return (part.node = element("span", "", ...pieces));
}

function showEnds() {
  find("#earlier").hidden = !parts[0].start;
  find("#later").hidden = parts.at(-1).end >= parts.at(-1).chars;
}

/** Where a code point is on the screen. One at which a line wraps has no box. */
function topOf(part, at) {
  const units = [...part.text].slice(0, at - part.start).join("").length;
  return rangeIn([part.node], units, Math.min(part.text.length, units + 4))?.getBoundingClientRect().top;
}

async function goTo(start, end = start) {
  const turn = (journey += 1);
  const loaded = async (at) => parts.find((part) => part.start <= at && at < part.end) ?? partAt(at);
  const some = [await loaded(Math.max(0, start - AROUND))];
  const reach = Math.min(end, start + MOST_MARKED) + AROUND;
  while (some.at(-1).end < Math.min(reach, some.at(-1).chars)) some.push(await loaded(some.at(-1).end));
  if (turn !== journey) return;
  [parts, marked] = [some, { start, end }];
  text.replaceChildren(...parts.map(drawPart));
  showEnds();
  const part = parts.findLast((one) => one.start <= start);
  const top = topOf(part, Math.min(start, part.end - 1));
  scrollTo(0, start || end ? scrollY + top - innerHeight / 3 : 0);
  history.replaceState(null, "", start || end ? readerAddress(DATA.name, start, end) : readerAddress(DATA.name));
  showPlace(start);
}

async function extend(isLater) {
  const [turn, edge] = [journey, isLater ? parts.at(-1) : parts[0]];
  const part = await partAt(isLater ? edge.end : edge.start - 1);
  if (turn !== journey || parts.some(({ start }) => start === part.start)) return;
  const before = topOf(edge, edge.start);
  parts = isLater ? [...parts, part] : [part, ...parts];
  text[isLater ? "append" : "prepend"](drawPart(part));
  showEnds();
  scrollBy(0, topOf(edge, edge.start) - before);
}

function showPlace(at) {
  reached = at;
  const page = DATA.pages.findLastIndex((start) => start <= at) + 1;
  slider.value = DATA.chars ? (100 * at) / DATA.chars : 0;
  find("#place").textContent = page ? `Page ${page} of ${DATA.pages.length}` : `${slider.value}%`;
}

/** The code point that is a third of the way down the screen. */
function placeOnScreen() {
  const line = innerHeight / 3 + 1;
  const part = parts.findLast(({ node }) => node.getBoundingClientRect().top <= line);
  if (!part) return parts[0].start;
  let [low, high] = [part.start, part.end];
  while (high - low > 8) {
    const middle = (low + high) >> 1;
    [low, high] = topOf(part, middle) <= line ? [middle, high] : [low, middle];
  }
  return low;
}

function offsetOf(node, offset) {
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(node, offset);
  return parts[0].start + [...before.toString()].length;
}

function afterPause(work) {
  let timer;
  return () => (clearTimeout(timer), (timer = setTimeout(work, 150)));
}

/** Work that failed can be tried again from its message. */
async function move(work) {
  let hasFailed = true;
  await attempt(tools, async () => {
    const said = await work();
    hasFailed = false;
    return said;
  });
  if (hasFailed) find(".outcome", tools).append(" ", button("Try again", () => move(work), "link"));
}

tools.onsubmit = (event) => {
  event.preventDefault();
  const backwards = event.submitter?.name === "backwards";
  const at = marked.end > marked.start ? marked.start + !backwards : parts.length ? placeOnScreen() * (scrollY > 0) : 0;
  move(async () => {
    const asked = new URLSearchParams({ name: DATA.name, words: tools.elements.words.value, at, backwards });
    const { total, number, start, end } = await call("GET", `reading/find?${asked}`);
    if (!total) return "This document does not have that.";
    await goTo(start, end);
    return `${thousands(number)} of ${thousands(total)}`;
  });
};
slider.onchange = () => move(() => goTo(Math.min(Math.ceil((slider.value / 100) * DATA.chars), Math.max(0, DATA.chars - 1))));
find("select", tools)?.addEventListener("change", ({ target }) => target.value && move(() => goTo(Number(target.value))));
find("#earlier").onclick = () => move(() => extend(false));
find("#later").onclick = () => move(() => extend(true));
new IntersectionObserver((seen) => seen.at(-1).isIntersecting && extend(true).catch(() => {}), { rootMargin: "600px" }).observe(find("#later"));
addEventListener("scroll", afterPause(() => parts.length && document.activeElement !== slider && showPlace(placeOnScreen())));

let width = innerWidth;
addEventListener("resize", () => {
  const part = width !== innerWidth && scrollY && parts.findLast(({ start }) => start <= reached);
  width = innerWidth;
  if (part) scrollBy(0, topOf(part, reached) - innerHeight / 3);
});

document.addEventListener("selectionchange", afterPause(() => {
  const range = getSelection().rangeCount && getSelection().getRangeAt(0);
  if (!range || range.collapsed || !text.contains(range.commonAncestorContainer)) return;
  const [start, end] = [offsetOf(range.startContainer, range.startOffset), offsetOf(range.endContainer, range.endOffset)];
  history.replaceState(null, "", readerAddress(DATA.name, start, end));
}));

history.scrollRestoration = "manual";
move(async () => {
  const isPast = Math.max(DATA.start, DATA.end) > DATA.chars;
  await (isPast ? goTo(0) : goTo(DATA.start, Math.max(DATA.start, DATA.end)));
  if (isPast) return "The address names a place past the end. The document may have changed since.";
  if (!DATA.chars) return "This document has no text.";
});
