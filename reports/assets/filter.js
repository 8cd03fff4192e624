// Which passages are shown. A filter is no part of the review, and no figure knows of it.

class PassageFilter {
  #slots;

  constructor(view, slots, changed) {
    this.#slots = slots;
    const pieces = view.matches.flatMap(({ whole, pieces }) => [whole, ...pieces]).filter((piece) => !piece.stock);
    const kinds = Object.keys(KINDS).filter((kind) => pieces.some((piece) => piece.kind === kind));
    const box = (value) => Object.assign(element("input"), { type: "checkbox", value, defaultChecked: true });
    fill(slots.kindBoxes, kinds.map((kind) => element("label", "", box(kind), KINDS[kind])));
    slots.filter.hidden = kinds.every((kind) => kind === "verbatim");
    slots.filter.oninput = changed;
    slots.filter.onsubmit = (event) => event.preventDefault();
    slots.showAll.onclick = () => {
      this.clear();
      changed();
      slots.closeness.focus({ preventScroll: true });
    };
  }

  clear() {
    this.#slots.filter.reset();
  }

  /** Those that pass. It says how many do not. */
  apply(passages) {
    const { kindBoxes, closeness, filtered, hiddenCount, hiddenInLead } = this.#slots;
    const kinds = [...kindBoxes.querySelectorAll(":checked")].map((box) => box.value);
    const shown = passages.filter((one) => kinds.includes(one.kind) && one.closeness >= Number(closeness.value));
    const hidden = passages.length - shown.length;
    const note = hidden && `The filter hides ${thousands(hidden)} of ${counted(passages.length, "passage")}. The figures count them all.`;
    filtered.hidden = !hidden;
    tell(hiddenCount, note);
    tell(hiddenInLead, note);
    return shown;
  }
}
