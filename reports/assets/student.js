// A student's copy: a document with no script, no data, and nothing of any classmate.
// reports/student.py writes the same. Every name in it comes from the view's `forStudent`.

const card = (title, ...children) => element("section", "card", element("h2", "", title), ...children);
const prose = (text, more = "") => Object.assign(element("p", `prose ${more}`.trim(), text), { dir: "auto" });
const beside = (ours, theirs) => element("div", "sides", element("p", "side", "This text"), element("p", "side", "Source"), ours, theirs);

/** A wrapped line runs on into the next, and every offset holds. */
const flowing = (text) => text.replace(/(?<=^|\n)([^\r\n]{36,130})(\r?\n)(?= ?\S)/gu, (_, line, end) => line + " ".repeat(end.length));

function studentsCopy(view, review) {
  const own = view.forStudent;
  const text = flowing(DATA.texts[view.text]);
  const marked = numbered(view, review);
  const passages = marked.filter((passage) => !passage.stock);
  const groups = Map.groupBy(passages, countedTo);
  const sources = sourceOrder(view).flatMap(({ source }, at) => {
    const from = { name: COMMON_NAME, ...own.sources[source], ...sourceStyle(at), share: shareOf(view, groups.get(source) ?? []) };
    for (const passage of groups.get(source) ?? []) Object.assign(passage, { from, label: `${passage.number}${from.letter}` });
    return groups.has(source) ? [from] : [];
  });
  const { similarity, unquoted, uncredited } = figures(view, passages);
  const shares = Object.entries({ similar: similarity, "without quotations": unquoted, "with no credit": uncredited });
  const changes = adjustments(view, review, passages);
  const remarks = card(review.remarksBy ? `Remarks by ${review.remarksBy}` : "Remarks", prose(review.remarks));
  remarks.classList.add("remarks");
  const whole = prose("", "whole");
  fill(whole, markedText(text, marked));
  const sourceLine = (one) => element("li", one.colour, element("span", "badge", one.letter), " ", element("span", "", ...named(one)), " ", element("span", "number", percent(one.share)));
  const misquotation = (one) => element("div", "passage", element("h3", "", element("bdi", "", one.source)), beside(prose(one.ours), prose(one.theirs)));
  return documentOf(own.name, true, [
    card(
      "Summary",
      element("dl", "figures", ...shares.map(([name, share]) => element("div", "", element("dt", "", name), element("dd", "", percent(share))))),
      changes && element("p", "adjusted", changes),
      ...own.warnings.map((warning) => element("p", "alerting", `⚠ ${warning}`)),
      passages.length ? "" : element("p", "", "No passage counts."),
      ...own.notes.map((note) => element("p", "muted", note)),
    ),
    review.remarks && remarks,
    sources.length && card("Sources", element("ul", "cited", ...sources.map(sourceLine))),
    card("The text", whole),
    passages.length && card("The passages beside their sources", ...passages.map((passage) => studentsPassage(own, text, passage))),
    own.misquoted.length && card("Quotations that differ from their sources", ...own.misquoted.map(misquotation)),
    card("What was searched", element("p", "", own.searched)),
  ]);
}

function* markedText(text, passages) {
  const cuts = [...new Set([0, text.length, ...passages.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  for (const [index, end] of cuts.slice(1).entries()) {
    const start = cuts[index];
    const covering = passages.filter((passage) => passage.start <= start && start < passage.end);
    for (const { from, label, number } of covering.filter((passage) => passage.start === start && !passage.stock)) {
      yield Object.assign(element("a", `badge ${from.colour}`, label), { id: `at-${number}`, href: `#passage-${number}` });
    }
    const [owner] = covering.toSorted((a, b) => a.rank - b.rank);
    yield owner ? element("mark", `${owner.stock ? "c7" : owner.from.colour}${owner.counted ? "" : " uncounted"}`, text.slice(start, end)) : text.slice(start, end);
  }
}

function studentsPassage(own, text, passage) {
  const { from, label, number, comparison } = passage;
  const facts = [creditOf(passage).name, KINDS[passage.kind], counted(passage.words, "word"), passage.ownSubmission && "your own work, not counted"];
  const isShown = comparison !== null && !own.sources[passage.source].isPrivate;
  const made = element(
    "div",
    `passage ${from.colour}`,
    element("h3", "", Object.assign(element("a", "badge", label), { href: `#at-${number}` }), " ", element("bdi", "", from.name)),
    element("p", "muted", facts.filter(Boolean).join(" · ")),
    ...passage.dismissals.map(({ by, reason }) => element("p", "adjusted", by ? `Dismissed by ${by}: ` : "Dismissed: ", element("bdi", "", reason))),
    beside(prose(text.slice(passage.start, passage.end)), isShown ? prose(DATA.comparisons[comparison].excerpt) : element("p", "muted", "Another student's text is not shown.")),
  );
  return Object.assign(made, { id: `passage-${number}` });
}

function unreadCard({ cause }) {
  const advice = "It has no figure, since it could not be read. A file with text that can be selected can be checked.";
  return card("Not checked", element("p", "", `This file ${cause}`), element("p", "", advice));
}

const unreadCopy = (file) => documentOf(file.name, false, [unreadCard(file)]);

/** Of the report, it takes only the head with the styles, and the notice. */
function documentOf(name, hasNotice, sections) {
  const [head, kind, notice] = ["head", ".kind", "#evidence"].map((selector) => BLANK_PAGE.querySelector(selector).cloneNode(true));
  head.querySelector("title").textContent = `${name} · ${kind.textContent}`;
  const header = element("header", "masthead", kind, element("h1", "", element("bdi", "", name)), hasNotice ? notice : "");
  const footer = element("footer", "", element("p", "", `Made by echoline on ${new Date().toLocaleDateString("sv")}. This page works offline, and sends nothing anywhere.`));
  const body = element("body", "", header, element("main", "", element("article", "document", ...sections.filter(Boolean))), footer);
  return htmlOf(Object.assign(element("html", "", head, body), { lang: "en" }));
}
