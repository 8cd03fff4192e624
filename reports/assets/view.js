// One finding on the screen: the reader's switches, and all that follows from them.

const COLOURS = 8;
const WIDE = matchMedia("(min-width: 60rem)"); // as in finding.css: the passage fits beside the text

const letterOf = (number) => (number < 26 ? "" : letterOf(Math.floor(number / 26) - 1)) + String.fromCharCode(65 + (number % 26));

class FindingView {
  #rows = new Map(); // by source. A source keeps its row, letter and colour once it has had a passage
  #off = new Set();
  #passages = [];
  #chosen = null;
  #pane = "text";
  #asSearched;

  constructor(view, hasOverview) {
    this.view = view;
    const slots = (this.slots = part("view"));
    slots.back.hidden = !hasOverview;
    slots.words.textContent = thousands(view.words);
    slots.minWords.min = slots.minWords.value = view.minWords;
    slots.choices.hidden = slots.tabs.hidden = slots.detail.hidden = !view.matches.length;
    tell(slots.searched, hasOverview && view.searched);
    tell(slots.warnings, view.warnings.map((message) => `⚠ ${message}`).join(" "));
    tell(slots.leftOut, this.#leftOutNote());

    slots.choices.oninput = () => this.#update();
    slots.reset.onclick = () => this.#reset();
    slots.previous.onclick = () => this.step(-1);
    slots.next.onclick = () => this.step(1);
    slots.close.onclick = () => this.choose(null);
    slots.tabs.onclick = ({ target }) => target.value && this.show(target.value);
    slots.root.onclick = ({ target }) => this.#clicked(target.closest("[data-passages]"));
    this.#update();
    if (WIDE.matches) this.choose(this.#passages[0]);
  }

  /** Panes are drawn when they are shown, so that a switch costs only what is in sight. */
  show(pane) {
    this.#pane = pane;
    for (const tab of this.slots.tabs.children) tab.ariaPressed = tab.value === pane;
    for (const one of this.slots.root.querySelectorAll(".pane")) one.classList.toggle("shown", one.dataset.pane === pane);
    if (pane === "passages") fill(this.slots.groups, creditGroups(this.view, this.#passages));
    if (pane === "plots") this.#drawPlots();
  }

  drawEverything() {
    fill(this.slots.groups, creditGroups(this.view, this.#passages, Infinity));
    this.#drawPlots();
  }

  choose(passage) {
    const { root, position, chosen, detail } = this.slots;
    this.#chosen = passage;
    for (const one of root.querySelectorAll(".current")) one.classList.remove("current");
    detail.classList.toggle("open", Boolean(passage));
    const total = this.#passages.length;
    position.textContent = passage ? `Passage ${passage.number} of ${thousands(total)}` : counted(total, "passage");
    const hint = element("p", "muted", total ? "Choose a highlight to see its source." : "No passage is left.");
    chosen.replaceChildren(passage ? passageCard(this.view, passage) : hint);
    chosen.scrollTop = 0;
    if (passage) for (const one of root.querySelectorAll(`[data-passages~="${passage.number}"]`)) one.classList.add("current");
  }

  step(by) {
    const from = this.#chosen ? this.#chosen.number - 1 : Math.min(0, -by);
    if (this.#passages.length) this.#goTo(this.#passages.at((from + by) % this.#passages.length));
  }

  #goTo(passage) {
    this.show("text");
    this.choose(passage);
    this.slots.text.querySelector(".current").scrollIntoView({ block: "start" });
  }

  /** Where passages overlap, each click takes the next of them. */
  #clicked(target) {
    if (!target) return;
    const here = target.dataset.passages.split(" ").map((number) => this.#passages[number - 1]);
    const passage = here[(here.indexOf(this.#chosen) + 1) % here.length];
    if (WIDE.matches && target.matches("mark")) this.choose(passage);
    else this.#goTo(passage);
  }

  #reset() {
    for (const box of this.slots.choices.querySelectorAll("[type=checkbox]")) box.checked = true;
    this.slots.minWords.value = this.view.minWords;
    this.#update();
    this.slots.quotations.focus({ preventScroll: true });
  }

  #update() {
    const { view, slots } = this;
    this.#off = new Set([...this.#rows.keys()].filter((source) => !this.#rows.get(source).on.checked));
    const minWords = Math.max(view.minWords, Math.ceil(slots.minWords.valueAsNumber) || 0);
    const passages = (this.#passages = tally(view, { off: this.#off, minWords, quotations: slots.quotations.checked }));
    this.#drawSources();
    passages.forEach((passage, index) => {
      const { letter, colour } = this.#rows.get(passage.source).style;
      const label = `${index + 1}${letter}${passage.disguises.length ? " ⚠" : ""}`;
      Object.assign(passage, { number: index + 1, letter, colour, label });
    });
    this.#drawSummary(minWords);
    fill(slots.strip, stripMarks(view, passages));
    fill(slots.text, paragraphs(DATA.texts[view.text], passages, view.leftOut));
    const was = this.#chosen;
    this.choose(was && (passages.find((passage) => passage.end > was.start) ?? passages.at(-1)));
    this.show(this.#pane);
  }

  #share(passages) {
    return sum(passages.map((passage) => passage.counted)) / (this.view.words || 1);
  }

  /** Pairs of a source and its passages, largest share first. */
  #bySource() {
    const groups = [...Map.groupBy(this.#passages, (passage) => passage.source)];
    return groups.sort((a, b) => this.#share(b[1]) - this.#share(a[1]) || a[0] - b[0]);
  }

  #drawSummary(minWords) {
    const { slots } = this;
    const passages = this.#passages;
    showShare(slots.similarity, this.#share(passages));
    showShare(slots.unquoted, this.#share(passages.filter((passage) => !passage.quoted)));
    this.#asSearched ??= slots.similarity.textContent;
    const changes = [
      this.#off.size && counted(this.#off.size, "source"),
      !slots.quotations.checked && "quoted text",
      minWords > this.view.minWords && `passages under ${minWords} words`,
    ].filter(Boolean);
    slots.adjusted.hidden = !changes.length;
    slots.adjustments.textContent = `Switched off: ${changes.join(", ")}. With everything on: ${this.#asSearched}.`;
    const disguised = passages.filter((passage) => passage.disguises.length);
    tell(slots.disguised, disguised.length && `⚠ Signs of disguise in ${counted(disguised.length, "passage")}.`);
    const credits = CREDITS.map((credit) => {
      const members = passages.filter((passage) => creditOf(passage) === credit);
      return element("li", members.length ? "" : "none", element("b", "", thousands(members.length)), ` ${credit.name}`);
    });
    fill(slots.credits, passages.length ? credits : [element("li", "", `No passage ${changes.length ? "is left" : "was found"}.`)]);
  }

  #drawSources() {
    const groups = new Map(this.#bySource());
    for (const source of groups.keys()) if (!this.#rows.has(source)) this.#addRow(source);
    for (const [source, row] of this.#rows) {
      const share = this.#share(groups.get(source) ?? []);
      row.share.textContent = this.#off.has(source) ? "off" : percent(share);
      row.bar.style.width = `${100 * share}%`;
    }
    const others = this.view.sources.length - this.#rows.size;
    tell(this.slots.others, others && `The same text is in ${counted(others, "more source")}.`);
  }

  #addRow(source) {
    const row = part("source");
    row.style = { letter: letterOf(this.#rows.size), colour: `c${this.#rows.size % COLOURS}` };
    row.root.className = row.style.colour;
    row.letter.textContent = row.style.letter;
    row.name.textContent = this.view.sources[source].name;
    this.#rows.set(source, row);
    this.slots.sources.append(row.root);
  }

  #drawPlots() {
    this.slots.plots.parentNode.hidden = !this.#passages.length;
    fill(this.slots.plots, this.#bySource().map(([, passages]) => dotPlot(this.view, passages)));
  }

  #leftOutNote() {
    const parts = [...Map.groupBy(this.view.leftOut, (span) => span.reason)].map(
      ([reason, spans]) => `${counted(sum(spans.map((span) => span.words)), "word")} of the ${REASONS[reason]}`,
    );
    return parts.length && `Not counted: ${parts.join(" and ")}.`;
  }
}

function showShare(slot, share) {
  slot.textContent = percent(share);
  slot.dataset.share = share;
}
