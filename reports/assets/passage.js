// A passage beside its source, and the passages grouped by how they were credited.

const CREDITS = [
  { quoted: false, cited: false, name: "neither quoted nor cited", meaning: "No quotation marks, and no citation was recognised nearby. Read these first." },
  { quoted: false, cited: true, name: "cited, but not quoted", meaning: "A source is cited nearby, but the wording is not marked as another's." },
  { quoted: true, cited: false, name: "quoted, but not cited", meaning: "The wording is marked as another's, but no citation was recognised nearby." },
  { quoted: true, cited: true, name: "quoted and cited", meaning: "Marked as a quotation, with a citation nearby. Whether that names the right source is checked only where the source's author is known." },
];
const KINDS = { verbatim: "word for word", edited: "edited", summary: "summarised", rewritten: "rewritten", translated: "translated" };
const NAMED_OTHERS = 5;
const PAGEFUL = 40; // passages of a group that are drawn at a time

const COMMON_NAME = "A common source";
const COMMON_NOTE = "Several in the group have this text, so it is probably from one source. That may be one of them, or a reading that they share.";
const STOCK_NAME = "Stock wording";
const STOCK_NOTE = "This wording is standard, as that of a licence or a protocol is, and tells of no one source. It counts in no figure but its own.";

const creditOf = (passage) => CREDITS[2 * passage.quoted + passage.cited];
const hasCredit = (passage) => passage.quoted || passage.cited || passage.ownSubmission;

function sourceOf(view, passage) {
  if (passage.stock) return [STOCK_NAME];
  return passage.common ? [COMMON_NAME] : named(view.sources[passage.source]);
}

function factsOf(view, { kind, languages, closeness, words, section, own, stock, source }) {
  return [
    KINDS[kind],
    languages,
    kind !== "verbatim" && kind !== "translated" && `${percent(closeness)} close`,
    counted(words, "word"),
    section && `in ${section}`,
    !stock && own && "the author's own work",
    !stock && view.sources[source].isVersion && "another version of this text",
  ].filter(Boolean);
}

function passageCard(shown, passage) {
  const { view } = shown;
  const card = part("passage");
  card.root.classList.add(passage.colour);
  card.label.textContent = passage.label;
  card.label.dataset.passages = passage.number;
  card.label.title = "Show it in the text";
  card.source.append(...sourceOf(view, passage));
  if (!passage.stock && !passage.common) card.source.after(...openingOf(view.sources[passage.source], passage));
  card.here.textContent = passage.here;
  card.there.textContent = passage.there;
  if (!passage.stock) card.tags.append(element("span", hasCredit(passage) ? "tag" : "tag alert", creditOf(passage).name));
  card.tags.append(...factsOf(view, passage).map((fact) => element("span", "tag", fact)));
  const examples = passage.disguised.length ? `: ${passage.disguised.join(" ")}` : ".";
  tell(card.disguised, passage.disguises.length && `⚠ Holds ${passage.disguises.join(" and ")}${examples}`);
  tell(card.notes, notesOn(passage).join(" "));
  card.dismiss.hidden = Boolean(passage.dismissal) || passage.ownSubmission || passage.stock;
  card.dismiss.onsubmit = (event) => {
    event.preventDefault();
    if (card.reason.value.trim()) shown.dismiss(passage, card.reason.value.trim());
  };
  card.dismissed.hidden = !passage.dismissal;
  card.why.textContent = passage.dismissals?.map(({ reason }) => reason).join("; ");
  card.restore.onclick = () => shown.restore(passage);
  card.cut.hidden = !passage.dropped;
  card.cutSize.textContent = `✂ Cut before this passage: ${counted(passage.dropped.split(/\s+/).length, "word")} of the source`;
  card.cutText.textContent = passage.dropped;
  fillSides(card, passage, DATA.texts[view.text].slice(passage.start, passage.end));

  const others = passage.alsoIn.filter((source) => !passage.common && source !== passage.source).map((source) => view.sources[source]);
  const more = others.length > NAMED_OTHERS ? ` and ${thousands(others.length - NAMED_OTHERS)} more` : "";
  card.others.hidden = !others.length;
  if (others.length) card.others.append("Also in ", ...namedAll(others.slice(0, NAMED_OTHERS)), `${more}.`);
  return card.root;
}

function notesOn(passage) {
  if (passage.stock) return [STOCK_NOTE];
  return [
    passage.common && COMMON_NOTE,
    passage.crowd && `${thousands(passage.crowd)} documents hold this text. Only a few of them are named.`,
    passage.ownSubmission && "It is in another of the student's own submissions, and is not counted.",
    passage.quoted && !passage.excused && "A quotation this long needs a citation, so it counts as unquoted.",
    passage.miscitedAs && `It is cited as ${passage.miscitedAs}, who is not this source's author.`,
  ].filter(Boolean);
}

function fillSides(card, passage, text) {
  const comparison = DATA.comparisons[passage.comparison];
  const { excerpt, edits, rows, answers } = comparison ?? { edits: [[]], rows: [[]] };
  card.key.hidden = passage.kind === "verbatim" || Boolean(answers) || !comparison;
  card.sentenceKey.hidden = !answers;
  const there = comparison ? editedRows(excerpt, edits[1], rows[1], "del") : [element("p", "muted", "Another student's text is not shown.")];
  if (!comparison || passage.common) card.thereHeading.textContent = comparison ? "As one of the others has it" : "Source";
  if (comparison && passage.stock) card.thereHeading.textContent = "As one other document has it";
  editedRows(text, edits[0], rows[0], "ins").forEach((row, number) => {
    row.classList.add("here");
    card.sides.append(row, there[number]);
    if (answers?.[number]) card.sides.append(element("p", "answers muted", answers[number]));
  });
}

/** Mark the sentence at an offset of the passage's text, and bring it into the panel's sight. */
function showSentence(panel, text, at) {
  // A line break within a sentence would end it.
  const sentence = new Intl.Segmenter("en", { granularity: "sentence" }).segment(text.replace(/\s/g, " ")).containing(at);
  const range = sentence && rangeIn(panel.querySelectorAll(".here"), sentence.index, sentence.index + sentence.segment.length);
  highlight("sentence", range);
  if (!range) return;
  const [frame, place] = [panel.getBoundingClientRect(), range.getBoundingClientRect()];
  if (place.bottom > Math.min(frame.bottom, innerHeight)) panel.scrollTop += place.top - frame.top - 48;
}

/** Rows start at kept words, so no edit lies in two of them. */
function editedRows(text, edits, starts, addedTag) {
  let [at, next] = [0, 0];
  return [...starts, text.length].map((end) => {
    const row = element("p", "prose");
    const keepTo = (stop) => {
      const between = text.slice(at, stop);
      const words = between.trim();
      const before = between.indexOf(words);
      row.append(between.slice(0, before), words && element("span", "kept", words), between.slice(before + words.length));
    };
    for (; edits[next]?.[0] < end; next++) {
      const [start, stop, how] = edits[next];
      const words = text.slice(start, stop);
      keepTo(start);
      row.append(how === "added" ? element(addedTag, "", words) : element("span", how, words));
      at = stop;
    }
    keepTo(end);
    at = Math.max(at, end);
    row.dir = "auto";
    return row;
  });
}

function* creditGroups(shown, passages, stock, pageful = PAGEFUL) {
  const groups = CREDITS.map((credit) => [credit, byPriority(passages.filter((passage) => creditOf(passage) === credit))]);
  for (const [credit, members] of [...groups, [{ name: "of stock wording", meaning: STOCK_NOTE }, [...stock]]]) {
    if (!members.length) continue;
    const group = part("group");
    group.title.textContent = `${counted(members.length, "passage")} ${credit.name}`;
    group.meaning.textContent = credit.meaning;
    group.more.onclick = () => {
      for (const passage of members.splice(0, pageful)) group.passages.append(passageCard(shown, passage));
      group.more.hidden = !members.length;
    };
    group.more.onclick();
    yield group.root;
  }
}
