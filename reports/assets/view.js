// One finding on the screen: the reader's review, and all that follows from it.

const COLOURS = 8;
const WIDE = matchMedia("(min-width: 60rem)"); // as in finding.css: the passage fits beside the text
const COMMON = -1; // in place of a source's number

const letterOf = (number) => (number < 26 ? "" : letterOf(Math.floor(number / 26) - 1)) + String.fromCharCode(65 + (number % 26));
const countedTo = (passage) => (passage.common ? COMMON : passage.source);

class FindingView {
  #rows = new Map(); // by source, each with its letter and colour
  #passages = [];
  #chosen = null;
  #pane = "text";
  #number;
  #review;

  constructor(number, hasOverview) {
    const view = (this.view = DATA.views[number]);
    const slots = (this.slots = part("view"));
    const review = (this.#review = REVIEWS[number] ?? untouched(view));
    this.#number = number;
    slots.back.hidden = !hasOverview;
    slots.words.textContent = thousands(view.words);
    slots.minWords.min = view.minWords;
    slots.choices.hidden = slots.tabs.hidden = slots.detail.hidden = !view.matches.length;
    slots.tabs.lastElementChild.hidden = view.matches.every(({ whole }) => whole.comparison === null || whole.common);
    slots.handBack.hidden = slots.handBackNote.hidden = !view.handback;
    slots.remarks.value = review.remarks;
    tell(slots.searched, hasOverview && view.searched);
    tell(slots.warnings, view.warnings.map((message) => `⚠ ${message}`).join(" "));
    tell(slots.leftOut, [leftOutNote(view), view.ownWork && `Not counted, as the author's own work: ${view.ownWork}.`].filter(Boolean).join(" "));
    drawStyle(slots, view);
    this.#addRows();
    connectFinder(slots.finder, slots.text, DATA.texts[view.text]);

    slots.choices.oninput = () => this.#readSwitches();
    slots.minWords.onchange = () => this.#setSwitches();
    slots.remarks.oninput = () => {
      review.remarks = slots.remarks.value;
      remember(number, review);
      drawSummary(slots, view, review, this.#passages);
    };
    slots.reset.onclick = () => this.#reset();
    slots.save.onclick = saveCopy;
    slots.handBack.onclick = () => saveForStudent(view, review);
    slots.previous.onclick = () => this.step(-1);
    slots.next.onclick = () => this.step(1);
    slots.close.onclick = () => this.choose(null);
    slots.tabs.onclick = ({ target }) => target.value && this.show(target.value);
    slots.root.onclick = (event) => this.#clicked(event.target.closest("[data-passages]"), event);
    slots.text.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.#clicked(event.target);
      slots.chosen.focus({ preventScroll: true });
    };
    this.#setSwitches();
    this.#update();
    if (WIDE.matches) this.choose(this.#passages[0]);
  }

  /** Panes are drawn when they are shown, so that a switch costs only what is in sight. */
  show(pane) {
    this.#pane = pane;
    for (const tab of this.slots.tabs.children) tab.ariaPressed = tab.value === pane;
    for (const one of this.slots.root.querySelectorAll(".pane")) one.classList.toggle("shown", one.dataset.pane === pane);
    if (pane === "passages") fill(this.slots.groups, creditGroups(this, this.#passages));
    if (pane === "plots") this.#drawPlots();
  }

  drawEverything() {
    fill(this.slots.groups, creditGroups(this, this.#passages, Infinity));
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
    chosen.replaceChildren(passage ? passageCard(this, passage) : hint);
    chosen.scrollTop = 0;
    if (passage) for (const one of root.querySelectorAll(`[data-passages~="${passage.number}"]`)) one.classList.add("current");
  }

  /** It goes on from the chosen passage, or from where the reader has scrolled to since. */
  step(by) {
    const passages = this.#passages;
    if (!passages.length) return;
    const marks = this.slots.text.querySelectorAll(".current");
    const isInSight = [...marks].map((mark) => mark.getBoundingClientRect()).some(({ top, bottom }) => bottom > 0 && top < innerHeight);
    let next = this.#chosen ? this.#chosen.number - 1 + by : Math.min(0, by);
    if (!isInSight && this.slots.text.getBoundingClientRect().top < 0) {
      const paragraph = [...this.slots.text.children].find((one) => one.getBoundingClientRect().bottom > 0);
      const ahead = passages.findIndex((passage) => passage.end > paragraph?.dataset.start);
      next = (ahead < 0 ? passages.length : ahead) + Math.min(0, by);
    }
    this.#goTo(passages.at(next % passages.length));
  }

  dismiss({ first, words }, reason) {
    this.#review.dismissed.push({ first, words, reason });
    this.#update();
    this.slots.chosen.focus({ preventScroll: true });
  }

  restore({ dismissal }) {
    this.#review.dismissed = this.#review.dismissed.filter((one) => one !== dismissal);
    this.#update();
    this.slots.chosen.focus({ preventScroll: true });
  }

  /** Back to the chosen passage's highlight, as from its panel. */
  close() {
    this.slots.text.querySelector(".current[tabindex]")?.focus({ preventScroll: true });
    this.choose(null);
  }

  #goTo(passage) {
    this.show("text");
    this.choose(passage);
    const mark = this.slots.text.querySelector(".current");
    mark.scrollIntoView({ block: "start" });
    if (document.activeElement.matches("mark, body")) mark.focus({ preventScroll: true });
  }

  /** Where passages overlap, each click takes the next of them. */
  #clicked(target, click) {
    if (!target) return;
    const here = target.dataset.passages.split(" ").map((number) => this.#passages[number - 1]);
    const passage = here[(here.indexOf(this.#chosen) + 1) % here.length];
    if (!target.matches("mark")) return this.#goTo(passage);
    const at = Number(target.dataset.start) + (click ? offsetUnder(click, target) : 0);
    this.choose(passage);
    if (!WIDE.matches) scrollBy(0, (click?.clientY ?? target.getBoundingClientRect().top) - innerHeight / 6);
    showSentence(this.slots.chosen, DATA.texts[this.view.text].slice(passage.start, passage.end), at - passage.start);
  }

  #reset() {
    const { off, minWords, quotations } = untouched(this.view);
    Object.assign(this.#review, { off, minWords, quotations });
    this.#setSwitches();
    this.#update();
    this.slots.quotations.focus({ preventScroll: true });
  }

  #setSwitches() {
    for (const [source, row] of this.#rows) row.on.checked = !this.#review.off.includes(source);
    this.slots.minWords.value = this.#review.minWords;
    this.slots.quotations.checked = this.#review.quotations;
  }

  #readSwitches() {
    Object.assign(this.#review, {
      off: [...this.#rows.keys()].filter((source) => !this.#rows.get(source).on.checked),
      minWords: Math.max(this.view.minWords, Math.ceil(this.slots.minWords.valueAsNumber) || 0),
      quotations: this.slots.quotations.checked,
    });
    this.#update();
  }

  #update() {
    const { view, slots } = this;
    remember(this.#number, this.#review);
    const passages = (this.#passages = tally(view, this.#review));
    passages.forEach((passage, index) => {
      const { letter, colour } = this.#rows.get(countedTo(passage)).style;
      const label = `${index + 1}${letter}${passage.disguises.length ? " ⚠" : ""}`;
      Object.assign(passage, { number: index + 1, letter, colour, label });
    });
    const groups = Map.groupBy(passages, countedTo);
    for (const [source, row] of this.#rows) {
      const share = shareOf(view, groups.get(source) ?? []);
      row.share.textContent = row.on.checked ? percent(share) : "off";
      row.bar.style.width = `${100 * share}%`;
    }
    drawSummary(slots, view, this.#review, passages);
    fill(slots.strip, stripMarks(view, passages.filter((passage) => !passage.dismissal && !passage.ownSubmission)));
    fill(slots.text, paragraphs(DATA.texts[view.text], passages, view.leftOut));
    const was = this.#chosen;
    const same = was && passages.find(({ first, source }) => first === was.first && source === was.source);
    this.choose(was && (same ?? passages.find((passage) => passage.end > was.start) ?? passages.at(-1)));
    this.show(this.#pane);
  }

  /** Largest share first. Those that hold only what is common are not named. */
  #addRows() {
    const { view, slots } = this;
    const groups = Map.groupBy(tally(view, untouched(view)), countedTo);
    const matched = new Set(view.matches.map(({ whole }) => countedTo(whole)));
    const sources = [...matched].map((source) => ({ source, holds: 0, ...view.sources[source], share: shareOf(view, groups.get(source) ?? []) }));
    for (const { source, name, holds } of sources.sort((a, b) => b.share - a.share || b.holds - a.holds || a.source - b.source)) {
      const row = part("source");
      row.style = { letter: letterOf(this.#rows.size), colour: `c${this.#rows.size % COLOURS}` };
      row.root.className = row.style.colour;
      row.letter.textContent = row.style.letter;
      row.name.textContent = name ?? COMMON_NAME;
      row.on.disabled = source === COMMON;
      row.holds.textContent = holds ? `holds ${percent(holds)}` : "";
      this.#rows.set(source, row);
      slots.sources.append(row.root);
    }
    tell(slots.others, matched.has(COMMON) && COMMON_NOTE);
  }

  #drawPlots() {
    const placed = this.#passages.filter((passage) => passage.comparison !== null && !passage.common);
    const groups = Map.groupBy(placed, (passage) => passage.source);
    this.slots.plots.parentNode.hidden = !placed.length;
    fill(this.slots.plots, [...this.#rows.keys()].filter((source) => groups.has(source)).map((source) => dotPlot(this.view, groups.get(source))));
  }
}

/** The place in a highlight's text that was clicked. */
function offsetUnder({ clientX, clientY }, mark) {
  const caret = document.caretPositionFromPoint?.(clientX, clientY);
  const range = caret ? null : document.caretRangeFromPoint(clientX, clientY);
  return (caret?.offsetNode ?? range?.startContainer) === mark.firstChild ? (caret?.offset ?? range.startOffset) : 0;
}
