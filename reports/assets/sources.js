// The sources of a finding, each with its letter, its colour and its switch.

const COLOURS = 8;
const LONG_NAME = 36; // characters, from which it needs a line to itself in a narrow list
const COMMON = -1; // in place of a source's number

const letterOf = (number) => (number < 26 ? "" : letterOf(Math.floor(number / 26) - 1)) + String.fromCharCode(65 + (number % 26));
const sourceStyle = (at) => ({ letter: letterOf(at), colour: `c${at % COLOURS}` });
const countedTo = (passage) => (passage.common ? COMMON : passage.source);

/** What follows a source's name. reports/naming.py lets only addresses of the web through. */
function linkTo({ link }) {
  if (!link) return [];
  const [href, host] = link;
  return [" ", Object.assign(element("a", "outward", host), { href, target: "_blank", rel: "noopener noreferrer" })];
}

const named = (source) => [element("bdi", "", source.name), ...linkTo(source)];
const namedAll = (sources) => sources.flatMap((source, index) => [index ? "; " : "", ...named(source)]);

/** A served page opens a source of the library in the reader, at a passage if one is given. */
function openingOf(source, passage) {
  if (Number.isInteger(source.peer)) return [" ", Object.assign(element("a", "opens screen-only", "Open their report"), { href: `#${source.peer + 1}` })];
  if (!DATA.server || !source.opens) return [];
  const place = passage && { start: passage.box[2], end: passage.box[3] };
  const href = `${DATA.server.reader}?${new URLSearchParams({ name: source.key, ...place })}`;
  return [" ", Object.assign(element("a", "opens screen-only", passage ? "Read it in the source" : "Read it"), { href, target: "_blank" })];
}

/** The order in which they get their letters. Those that hold only what is common, or only stock wording, are not named. */
function sourceOrder(view) {
  const groups = Map.groupBy(tally(view, untouched(view)), countedTo);
  const matched = new Set(view.matches.filter(({ whole }) => !whole.stock).map(({ whole }) => countedTo(whole)));
  const sources = [...matched].map((source) => ({ source, holds: 0, ...view.sources[source], share: shareOf(view, groups.get(source) ?? []) }));
  return sources.sort((a, b) => b.share - a.share || b.holds - a.holds || a.source - b.source);
}

class SourceList {
  #rows = new Map(); // by source, largest share first
  #view;
  #slots;

  constructor(view, slots) {
    [this.#view, this.#slots] = [view, slots];
    for (const one of sourceOrder(view)) {
      const row = part("source");
      row.style = sourceStyle(this.#rows.size);
      row.root.className = row.style.colour;
      row.root.classList.toggle("long", one.name?.length > LONG_NAME);
      row.letter.textContent = row.style.letter;
      row.name.textContent = one.name ?? COMMON_NAME;
      row.about.append(...(one.notes ?? []).flatMap((note) => [element("span", "tag", note), " "]), ...linkTo(one), ...openingOf(one));
      row.on.disabled = one.source === COMMON;
      row.holds.textContent = one.holds ? `holds ${percent(one.holds)}` : "";
      this.#rows.set(one.source, row);
      slots.idleSources.append(row.root);
    }
    slots.choices.hidden = !this.#rows.size;
    tell(slots.others, this.#rows.has(COMMON) && COMMON_NOTE);
  }

  get numbers() {
    return [...this.#rows.keys()];
  }

  get off() {
    return this.numbers.filter((source) => !this.#rows.get(source).on.checked);
  }

  set off(sources) {
    for (const [source, row] of this.#rows) row.on.checked = !sources.includes(source);
  }

  styleOf(passage) {
    return this.#rows.get(countedTo(passage)).style;
  }

  /** A source is folded away until it has a passage. Then it stays out, so that no switch moves under the pointer. */
  draw(passages) {
    const { sources, idle, idleSources, idleCount } = this.#slots;
    const groups = Map.groupBy(passages, countedTo);
    for (const [source, row] of this.#rows) {
      const share = shareOf(this.#view, groups.get(source) ?? []);
      row.share.textContent = row.on.checked ? percent(share) : "off";
      row.bar.style.width = `${100 * share}%`;
      const isWanted = groups.has(source) || (!row.on.checked && !idle.open);
      if (isWanted && row.root.parentNode === idleSources) sources.append(row.root);
    }
    const left = idleSources.children.length;
    idle.hidden = !left;
    idleCount.textContent = `${counted(left, "more source")} ${left === 1 ? "adds" : "add"} nothing`;
  }
}
