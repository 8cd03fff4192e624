// The figures of each section. A subsection is listed only if it holds something.

function drawSections(slots, view, passages) {
  const rows = sectionFigures(view, passages).filter((one) => one.level === 1 || one.skipped || one.similarity || one.stock);
  slots.sections.hidden = !rows.length || !view.matches.length;
  slots.sections.classList.toggle("no-stock", !rows.some((one) => one.stock));
  fill(slots.sectionRows, rows.map(sectionRow));
}

function sectionRow({ title, level, start, words, skipped, similarity, unquoted, stock }) {
  const heading = element("button", "plain", element("bdi", "", title));
  heading.dataset.section = start;
  const name = Object.assign(element("th", "", heading), { scope: "row" });
  name.style.paddingInlineStart = `${level - 0.8}rem`;
  if (skipped) return element("tr", "", name, Object.assign(element("td", "number muted", "left out"), { colSpan: 4 }));
  const cells = [similarity, unquoted, stock].map((share) => element("td", share ? "number" : "number none", percent(share)));
  cells.at(-1).classList.add("of-stock");
  return element("tr", "", name, element("td", "number of-words", thousands(words)), ...cells);
}
