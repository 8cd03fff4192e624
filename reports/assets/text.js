// The query's text, every character of it, in paragraphs and with its passages marked.

const WRAPPED_LINE = { least: 36, most: 130 }; // characters; such a line runs on into the next
const REASONS = { template: "template", references: "reference list", section: "skipped sections" };

function paragraphEnds(text) {
  const ends = [];
  let lineStart = 0;
  for (const { 0: gap, index } of text.matchAll(/(?:\r\n?|[\n\f])\s*/g)) {
    const length = index - lineStart;
    const isPlainBreak = /^(?:\r\n?|\n) ?$/.test(gap);
    lineStart = index + gap.length;
    if (!isPlainBreak || length < WRAPPED_LINE.least || length > WRAPPED_LINE.most) ends.push(lineStart);
  }
  return new Set(ends);
}

/** Cut the text wherever something begins or ends, and wrap each cut in what covers it. */
function* paragraphs(text, passages, leftOut) {
  const ends = paragraphEnds(text).add(text.length);
  const spans = [...passages, ...leftOut].sort((a, b) => a.start - b.start);
  const cuts = new Set([...ends, ...spans.flatMap(({ start, end }) => [start, end])]);
  let [paragraph, open, next, at] = [element("p"), [], 0, 0];
  for (const end of [...cuts].sort((a, b) => a - b)) {
    paragraph.dataset.start ??= at;
    open = open.filter((span) => span.end > at);
    while (spans[next]?.start <= at) open.push(spans[next++]);
    if (end > at) paragraph.append(stretch(text.slice(at, end), at, open));
    at = end;
    if (ends.has(end)) {
      paragraph.dir = "auto";
      yield paragraph;
      paragraph = element("p");
    }
  }
}

function stretch(text, at, covering) {
  if (!covering.length) return text;
  const passages = covering.filter((span) => !span.reason).sort((a, b) => a.rank - b.rank);
  const starting = covering.filter((span) => span.start === at);
  const [owner] = passages;
  const made = owner
    ? element("mark", `${owner.colour}${owner.stock ? " stock" : ""}${owner.quoted ? " quoted" : ""}${owner.dismissal || owner.ownSubmission ? " uncounted" : ""}`, text)
    : element("span", "left-out", text);
  if (owner) Object.assign(made.dataset, { start: at, passages: passages.map(({ number }) => number).join(" ") });
  // The style sheet shows the label, so that it is no part of the text when that is copied.
  const labels = starting.map((span) => (span.reason ? `${REASONS[span.reason]}, not counted` : fullLabel(span)));
  if (labels.length) made.dataset.label = labels.join(", ");
  if (owner && labels.length) Object.assign(made, { tabIndex: 0, role: "button" });
  return made;
}

function fullLabel({ label, dropped, dismissal, ownSubmission, stock }) {
  if (stock) return label;
  return [dropped && "✂", label, dismissal ? "dismissed" : ownSubmission && "own"].filter(Boolean).join(" ");
}
