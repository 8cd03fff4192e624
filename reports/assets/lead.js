// The passages that most deserve reading. reports/priority.py has weighed their words.

const LEADING = 5; // passages that are listed at first
const MORE_LEADING = 20;
const OPENING = 300; // characters of each, of which the style sheet shows what fits

const byPriority = (passages) => passages.toSorted((a, b) => b.counted * b.weight - a.counted * a.weight);

function drawLead(slots, view, passages) {
  const waiting = byPriority(passages.filter((passage) => passage.counted));
  const list = (count) => {
    const entries = waiting.splice(0, count).map((passage) => leadEntry(view, passage));
    slots.leading.append(...entries);
    slots.moreLeading.hidden = !waiting.length;
    slots.moreLeading.textContent = `Show ${Math.min(waiting.length, MORE_LEADING)} more`;
    return entries;
  };
  slots.lead.hidden = view.matches.every(({ whole }) => whole.stock);
  slots.noneLeading.hidden = waiting.length > 0 || !slots.hiddenInLead.hidden;
  slots.leading.replaceChildren();
  slots.moreLeading.onclick = () => list(MORE_LEADING)[0].querySelector("button").focus();
  list(LEADING);
}

function leadEntry(view, passage) {
  const entry = part("lead");
  entry.root.className = passage.colour;
  entry.open.dataset.passages = passage.number;
  entry.label.textContent = passage.label;
  entry.opening.textContent = DATA.texts[view.text].slice(passage.start, Math.min(passage.end, passage.start + OPENING));
  entry.credit.textContent = creditOf(passage).name;
  entry.credit.classList.toggle("alerting", !hasCredit(passage));
  entry.facts.append(factsOf(view, passage).join(" · "));
  entry.source.append(...sourceOf(view, passage));
  return entry.root;
}
