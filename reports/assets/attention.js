// What the overview leads with, as the reviews leave it: shared text, tricks, and what was not read.

const LISTED = 6; // of each list, until more are asked for
const TRICKS = ["hidden-text"];
const UNREAD = ["pictures", "garbled", "unread", "empty", "ocr"];

const talliesKept = new Map();

/** A view's passages, as its review stands. */
function standing(number) {
  const key = essence(SHARED[number].mine);
  if (talliesKept.get(number)?.key !== key) talliesKept.set(number, { key, passages: tally(DATA.views[number], reviewOf(number)) });
  return talliesKept.get(number).passages;
}

const isDisguised = (passage) => passage.disguises.length && !passage.dismissal && !passage.ownSubmission;
const unreadLink = (number) => Object.assign(element("a", "", element("bdi", "", DATA.unread[number].name)), { href: `#unread-${number + 1}` });
const finding = (title, detail) => element("li", "", element("span", "", ...title), " ", element("span", "muted", detail));

/** By word, whether a source that is no submission has it. Two who copy one book have not colluded. */
function inPublished(view, { off }) {
  const flags = new Uint8Array(view.matches.reduce((most, { whole }) => Math.max(most, stop(whole)), 0));
  for (const { whole } of view.matches) {
    if (!view.sources[whole.source].isSubmission && !off.includes(whole.source)) claim(flags, whole);
  }
  return flags;
}

/** Two of the class are one line, with the share of each that no published source explains. */
function sharingLines() {
  const pairs = new Map();
  DATA.views.forEach((view, number) => {
    const taken = standing(number).filter((one) => one.counted && !one.common && !one.excused && view.sources[one.source].isSubmission);
    const explained = inPublished(view, reviewOf(number));
    for (const [source, passages] of Map.groupBy(taken, (one) => view.sources[one.source])) {
      const words = sum(passages.map((one) => claim(explained, one)));
      if (words < view.minWordsAlone) continue;
      const key = source.peer === null ? `${number} ${source.key}` : [number, source.peer].sort().join();
      if (!pairs.has(key)) pairs.set(key, { number, source, shares: [] });
      pairs.get(key).shares.push(words / view.words);
    }
  });
  return [...pairs.values()]
    .sort((a, b) => Math.max(...b.shares) - Math.max(...a.shares))
    .map(({ number, source, shares: [first, second] }) => {
      const other = source.peer === null ? element("bdi", "", source.name) : viewLink(source.peer);
      return finding([viewLink(number), " and ", other], `${percent(first)} of the first${second ? `, and ${percent(second)} of the second` : ""}`);
    });
}

function disguiseLines() {
  return DATA.views.flatMap((_, number) => {
    const disguised = standing(number).filter(isDisguised);
    const kinds = new Set(disguised.flatMap(({ disguises }) => disguises));
    return disguised.length ? [finding([viewLink(number)], `${counted(disguised.length, "passage")} with ${[...kinds].join(" and ")}`)] : [];
  });
}

/** A warning that several have is one line. */
function warningLines(isWanted) {
  const warned = DATA.views.flatMap(({ warnings }, number) => warnings.filter(({ kind }) => isWanted(kind)).map(({ message }) => ({ message, number })));
  return [...Map.groupBy(warned, ({ message }) => message)].map(([message, all]) => {
    const isOfAll = all.length === DATA.views.length;
    return finding(isOfAll ? ["Every document"] : all.flatMap(({ number }, at) => [at ? "; " : "", viewLink(number)]), message);
  });
}

function drawAttention(root) {
  const lists = {
    sharing: DATA.byPair ? [] : sharingLines(),
    tricks: [...disguiseLines(), ...warningLines((kind) => TRICKS.includes(kind))],
    unread: [...DATA.unread.map(({ cause }, number) => finding([unreadLink(number)], `It ${cause}`)), ...warningLines((kind) => UNREAD.includes(kind))],
    doubts: warningLines((kind) => ![...TRICKS, ...UNREAD, "one-sided"].includes(kind)),
  };
  for (const [name, lines] of Object.entries(lists)) {
    const group = root.querySelector(`[data-list=${name}]`);
    const [first, rest] = group.querySelectorAll("ul");
    group.hidden = !lines.length;
    group.querySelector("h3 span").textContent = `(${thousands(lines.length)})`;
    rest.parentNode.hidden = lines.length <= LISTED;
    rest.previousElementSibling.textContent = `${thousands(lines.length - LISTED)} more`;
    fill(first, lines.slice(0, LISTED));
    fill(rest, lines.slice(LISTED));
  }
  root.querySelector(".nothing").hidden = Object.values(lists).some((lines) => lines.length);
  root.hidden = false;
}
