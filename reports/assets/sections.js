// The figures of each section. A subsection is listed only if it holds something.

function drawSections(slots, view, passages) {
  slots.sections.hidden = !view.sections.length || !view.matches.length;
  if (slots.sections.hidden) return;
  const rows = sectionFigures(view, passages).filter((one) => one.level === 1 || one.skipped || one.similarity || one.stock);
  const rest = outsideSections(view, passages, rows);
  if (rest.words > 0) rows.push(rest);
  slots.sections.classList.toggle("no-stock", !rows.some((one) => one.stock));
  fill(slots.sectionRows, rows.map(sectionRow));
}

/** What the outermost sections leave of the whole, so that the table accounts for every word. */
function outsideSections(view, passages, sections) {
  const outermost = sections.filter((one) => one.level === 1);
  const words = view.words - sum(outermost.map((one) => one.words));
  const whole = figures(view, passages);
  const left = (name) => Math.max(0, Math.round(whole[name] * view.words - sum(outermost.map((one) => one[name] * one.words)))) / words;
  return { level: 1, words, similarity: left("similarity"), unquoted: left("unquoted"), stock: left("stock") };
}

function sectionRow({ title, level, start, words, similarity, unquoted, stock }) {
  const heading = element("button", "plain", element("bdi", "", title));
  heading.dataset.section = start;
  const name = Object.assign(element("th", "", start === undefined ? "Under no heading" : heading), { scope: "row" });
  name.style.paddingInlineStart = `${level - 0.8}rem`;
  if (!words) return element("tr", "", name, Object.assign(element("td", "number muted", "left out"), { colSpan: 4 }));
  const cells = [similarity, unquoted, stock].map((share) => element("td", share ? "number" : "number none", percent(share)));
  cells.at(-1).classList.add("of-stock");
  return element("tr", "", name, element("td", "number of-words", thousands(words)), ...cells);
}
