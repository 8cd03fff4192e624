// One finding on the screen: the reader's review, and all that follows from it.

const WIDE = matchMedia("(min-width: 60rem)"); // as in finding.css: the passage fits beside the text
const STOCK_STYLE = { letter: "", colour: "c7", label: "stock" };

class FindingView {
  #passages = []; // in the text's order, without stock wording
  #shown = []; // those of them that pass the filter
  #stock = []; // numbered after them
  #chosen = null;
  #pane = "text";
  #number;
  #sources;
  #filter;

  constructor(number, hasOverview) {
    const view = (this.view = DATA.views[number]);
    const slots = (this.slots = part("view"));
    this.#number = number;
    slots.back.hidden = !hasOverview;
    for (const [link, to] of [[slots.earlier, number - 1], [slots.later, number + 1]]) Object.assign(link, { href: `#${to + 1}`, hidden: !DATA.views[to] });
    slots.words.textContent = thousands(view.words);
    slots.minWords.min = view.minWords;
    slots.passagesTab.hidden = slots.detail.hidden = !view.matches.length;
    slots.quotationsTab.hidden = !view.quotations.rows.length;
    slots.tabs.hidden = slots.passagesTab.hidden && slots.quotationsTab.hidden;
    slots.quoting.hidden = !view.quotations.tally;
    slots.quotationTally.textContent = `${view.quotations.tally}.`;
    slots.tabs.lastElementChild.hidden = view.matches.every(({ whole }) => whole.comparison === null || whole.common || whole.stock);
    tell(slots.documentTitle, !view.name.includes(view.title) && view.title);
    tell(slots.searched, hasOverview && view.searched);
    tell(slots.warnings, view.warnings.map(({ message }) => `⚠ ${message}`).join(" "));
    tell(slots.leftOut, [leftOutNote(view), view.ownWork && `Not counted, as the author's own work: ${view.ownWork}.`].filter(Boolean).join(" "));
    drawStyle(slots, view);
    this.#sources = new SourceList(view, slots);
    this.#filter = new PassageFilter(view, slots, () => this.#drawPassages());
    connectFinder(slots.finder, slots.text, DATA.texts[view.text]);

    slots.choices.oninput = () => this.#readSwitches();
    slots.versionsOff.oninput = () => this.#switchVersions(slots.versionsOff.checked);
    slots.sectionRows.onclick = ({ target }) => this.#goToSection(target.closest("[data-section]"));
    slots.minWords.onchange = () => this.#setSwitches();
    slots.remarks.oninput = () => {
      changeReview(number, { remarks: slots.remarks.value });
      drawSummary(slots, view, this.#review, [...this.#passages, ...this.#stock]);
      drawConflict(slots, view, SHARED[number]);
    };
    slots.conflict.onclick = ({ target }) => {
      if (!target.value) return;
      settleConflict(number, target.value);
      this.follow();
      slots.remarks.focus();
    };
    slots.reset.onclick = () => this.#reset();
    slots.save.onclick = () => saveOneReport(number);
    slots.handBack.onclick = () => saveStudentsCopy(number);
    slots.previous.onclick = () => this.step(-1);
    slots.next.onclick = () => this.step(1);
    slots.close.onclick = () => this.choose(null);
    slots.tabs.onclick = ({ target }) => target.value && this.show(target.value);
    slots.showQuotations.onclick = () => {
      this.show("quotations");
      slots.tabs.scrollIntoView({ block: "start" });
    };
    slots.root.onclick = (event) => this.#clicked(event.target.closest("[data-passages]"), event);
    slots.text.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.#clicked(event.target);
      slots.chosen.focus({ preventScroll: true });
    };
    this.follow();
    if (WIDE.matches) this.choose(this.#passages[0]);
  }

  get #review() {
    return reviewOf(this.#number);
  }

  /** Show the review as it stands, without losing a reason that is being typed. */
  follow() {
    const { remarks, chosen } = this.slots;
    const [typed, was] = [chosen.querySelector("[data-slot=reason]"), this.#chosen];
    const isTyping = typed === document.activeElement;
    if (remarks.value !== this.#review.remarks) remarks.value = this.#review.remarks;
    this.#setSwitches();
    this.#update();
    const fresh = chosen.querySelector("[data-slot=reason]");
    if (!typed || !fresh || was.number !== this.#chosen.number) return;
    fresh.value = typed.value;
    if (isTyping) fresh.focus({ preventScroll: true });
  }

  /** Panes are drawn when they are shown, so that a switch costs only what is in sight. */
  show(pane) {
    this.#pane = pane;
    for (const tab of this.slots.tabs.children) tab.ariaPressed = tab.value === pane;
    for (const one of this.slots.root.querySelectorAll(".pane")) one.classList.toggle("shown", one.dataset.pane === pane);
    if (pane === "passages") fill(this.slots.groups, creditGroups(this, this.#shown, this.#stock));
    if (pane === "quotations") this.#drawQuotations();
    if (pane === "plots") this.#drawPlots();
  }

  drawEverything() {
    fill(this.slots.groups, creditGroups(this, this.#shown, this.#stock, Infinity));
    this.#drawQuotations(Infinity);
    this.#drawPlots();
  }

  choose(passage) {
    const { root, position, chosen, detail } = this.slots;
    this.#chosen = passage;
    for (const one of root.querySelectorAll(".current")) one.classList.remove("current");
    detail.classList.toggle("open", Boolean(passage));
    const total = this.#passages.length;
    const last = Math.max(0, ...this.#passages.map(({ number }) => number));
    position.textContent = passage ? `Passage ${passage.number} of ${thousands(last)}` : counted(total, "passage");
    if (passage?.stock) position.textContent = "Not counted";
    const hint = element("p", "muted", this.#shown.length || this.#stock.length ? "Choose a highlight to see its source." : "No passage is left.");
    chosen.replaceChildren(passage ? passageCard(this, passage) : hint);
    chosen.scrollTop = 0;
    if (passage) for (const one of root.querySelectorAll(`[data-passages~="${passage.number}"]`)) one.classList.add("current");
  }

  /** It goes on from the chosen passage, or from where the reader has scrolled to since. */
  step(by) {
    const passages = this.#shown;
    if (!passages.length) return;
    const marks = this.slots.text.querySelectorAll(".current");
    const isInSight = [...marks].map((mark) => mark.getBoundingClientRect()).some(({ top, bottom }) => bottom > 0 && top < innerHeight);
    const after = (at) => {
      const ahead = passages.findIndex((passage) => passage.end > at);
      return (ahead < 0 ? passages.length : ahead) + Math.min(0, by);
    };
    let next = passages.includes(this.#chosen) ? passages.indexOf(this.#chosen) + by : after(this.#chosen?.start ?? 0);
    if (!isInSight && this.slots.text.getBoundingClientRect().top < 0) {
      const paragraph = [...this.slots.text.children].find((one) => one.getBoundingClientRect().bottom > 0);
      next = after(paragraph?.dataset.start);
    }
    this.#goTo(passages.at(next % passages.length));
  }

  dismiss({ first, words }, reason) {
    this.#change({ dismissed: [...this.#review.dismissed, { first, words, reason, by: DATA.server?.user }] });
    this.slots.chosen.focus({ preventScroll: true });
  }

  restore({ dismissals }) {
    const gone = dismissals.map(dismissalKey);
    this.#change({ dismissed: this.#review.dismissed.filter((one) => !gone.includes(dismissalKey(one))) });
    this.slots.chosen.focus({ preventScroll: true });
  }

  /** Back to the chosen passage's highlight, as from its panel. */
  close() {
    this.slots.text.querySelector(".current[tabindex]")?.focus({ preventScroll: true });
    this.choose(null);
  }

  #goTo(passage) {
    if (!passage.stock && !this.#shown.includes(passage)) {
      this.#filter.clear();
      this.#drawPassages();
    }
    this.show("text");
    this.choose(passage);
    const mark = this.slots.text.querySelector(".current");
    mark.scrollIntoView({ block: "start" });
    if (document.activeElement.matches("mark, body, .leading *")) mark.focus({ preventScroll: true });
  }

  #goToSection(heading) {
    if (heading) this.#goToParagraph(Number(heading.dataset.section));
  }

  #goToParagraph(start) {
    this.show("text");
    [...this.slots.text.children].findLast((one) => one.dataset.start <= start)?.scrollIntoView({ block: "start" });
  }

  /** Where passages overlap, each click takes the next of them. */
  #clicked(target, click) {
    if (!target) return;
    const here = target.dataset.passages.split(" ").map((number) => [...this.#passages, ...this.#stock].find((one) => one.number === Number(number)));
    const passage = here[(here.indexOf(this.#chosen) + 1) % here.length];
    if (!target.matches("mark")) return this.#goTo(passage);
    const at = Number(target.dataset.start) + (click ? offsetUnder(click, target) : 0);
    this.choose(passage);
    if (!WIDE.matches) scrollBy(0, (click?.clientY ?? target.getBoundingClientRect().top) - innerHeight / 6);
    showSentence(this.slots.chosen, DATA.texts[this.view.text].slice(passage.start, passage.end), at - passage.start);
  }

  #reset() {
    const { off, minWords, quotations } = untouched(this.view);
    changeReview(this.#number, { off, minWords, quotations });
    this.follow();
    this.slots.quotations.focus({ preventScroll: true });
  }

  #switchVersions(areOff) {
    const versions = versionsOf(this.view);
    const others = this.#review.off.filter((source) => !versions.includes(source));
    changeReview(this.#number, { off: areOff ? [...others, ...versions] : others });
    this.follow();
  }

  #setSwitches() {
    this.#sources.off = this.#review.off;
    this.slots.minWords.value = this.#review.minWords;
    this.slots.quotations.checked = this.#review.quotations;
  }

  #readSwitches() {
    this.#change({
      off: this.#sources.off,
      minWords: Math.max(this.view.minWords, Math.ceil(this.slots.minWords.valueAsNumber) || 0),
      quotations: this.slots.quotations.checked,
    });
  }

  #change(fields) {
    changeReview(this.#number, fields);
    this.#update();
  }

  #update() {
    const { view, slots } = this;
    const all = numbered(view, this.#review);
    const passages = (this.#passages = all.filter((passage) => !passage.stock));
    this.#stock = all.filter((passage) => passage.stock);
    for (const passage of this.#stock) Object.assign(passage, STOCK_STYLE);
    for (const passage of passages) {
      const { letter, colour } = this.#sources.styleOf(passage);
      const label = `${passage.number}${letter}${passage.disguises.length ? " ⚠" : ""}`;
      Object.assign(passage, { letter, colour, label });
    }
    this.#sources.draw(passages);
    drawSummary(slots, view, this.#review, all);
    drawConflict(slots, view, SHARED[this.#number]);
    drawVersions(slots, view, this.#review);
    drawSections(slots, view, all);
    fill(slots.strip, stripMarks(view, [...this.#stock, ...passages.filter((passage) => !passage.dismissal && !passage.ownSubmission)]));
    this.#drawPassages();
  }

  /** All that the filter reaches. */
  #drawPassages() {
    const { view, slots } = this;
    const passages = (this.#shown = this.#filter.apply(this.#passages));
    const marked = [...passages, ...this.#stock];
    drawLead(slots, view, passages);
    fill(slots.text, paragraphs(DATA.texts[view.text], marked, view.leftOut));
    const was = this.#chosen;
    const same = was && marked.find(({ first, source }) => first === was.first && source === was.source);
    this.choose(was && (same ?? passages.find((passage) => passage.end > was.start) ?? passages.at(-1)));
    this.show(this.#pane);
  }

  #drawQuotations(pageful) {
    fill(this.slots.quotationGroups, quotationGroups(this.view.quotations, (start) => this.#goToParagraph(start), pageful));
  }

  #drawPlots() {
    const placed = this.#shown.filter((passage) => passage.comparison !== null && !passage.common);
    const groups = Map.groupBy(placed, (passage) => passage.source);
    this.slots.plots.parentNode.hidden = !placed.length;
    fill(this.slots.plots, this.#sources.numbers.filter((source) => groups.has(source)).map((source) => dotPlot(this.view, groups.get(source))));
  }
}

/** The place in a highlight's text that was clicked. */
function offsetUnder({ clientX, clientY }, mark) {
  const caret = document.caretPositionFromPoint?.(clientX, clientY);
  const range = caret ? null : document.caretRangeFromPoint(clientX, clientY);
  return (caret?.offsetNode ?? range?.startContainer) === mark.firstChild ? (caret?.offset ?? range.startOffset) : 0;
}
