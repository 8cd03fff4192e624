// One finding's review, between this tab and the place that keeps it for all.

const NO_REVIEW = { sources: [], minWords: 0, quotations: true, dismissed: [], remarks: "", revision: 0 };
const SINGLE_VALUES = ["remarks", "minWords", "quotations"];

const dismissalKey = ({ first, words, reason }) => `${first} ${words} ${reason}`;
const essence = (review) => JSON.stringify([SINGLE_VALUES.map((field) => review[field]), review.sources.toSorted(), review.dismissed.map(dismissalKey).sort()]);
const isSameReview = (one, other) => essence(one) === essence(other);

/** What either side added, less what either side took away. */
function mergedSet(base, mine, theirs, key) {
  const [before, here, there] = [base, mine, theirs].map((list) => new Set(list.map(key)));
  return [
    ...theirs.filter((one) => here.has(key(one)) || !before.has(key(one))),
    ...mine.filter((one) => !there.has(key(one)) && !before.has(key(one))),
  ];
}

class SharedReview {
  conflicts = []; // the fields that both sides changed. Until the reader chooses, the store keeps theirs
  unanswered = []; // what was sent, and may have arrived

  /** `base` is the review as the store last had it, and `mine` as this tab has it. */
  constructor(base) {
    this.base = this.mine = { ...NO_REVIEW, ...base };
  }

  get outgoing() {
    return { ...this.mine, ...Object.fromEntries(this.conflicts.map((field) => [field, this.base[field]])), revision: this.base.revision };
  }

  get isWaiting() {
    return !isSameReview(this.outgoing, this.base);
  }

  get isUnsaved() {
    return !isSameReview(this.mine, this.base);
  }

  /** Merge in what the store has. It says whether there is anything new to show. */
  receive(stored) {
    const theirs = { ...NO_REVIEW, ...stored };
    if (theirs.revision === this.base.revision && isSameReview(theirs, this.base)) return false;
    // Neither our own change coming back nor a store that has lost some undoes anything here.
    const isOurs = this.unanswered.includes(essence(theirs));
    const base = isOurs || theirs.revision < this.base.revision ? theirs : this.base;
    const { mine } = this;
    const merged = {
      ...theirs,
      sources: mergedSet(base.sources, mine.sources, theirs.sources, String),
      dismissed: mergedSet(base.dismissed, mine.dismissed, theirs.dismissed, dismissalKey),
    };
    const changed = SINGLE_VALUES.filter((field) => mine[field] !== base[field] && mine[field] !== theirs[field]);
    for (const field of changed) merged[field] = mine[field];
    if (changed.includes("remarks")) merged.remarksBy = mine.remarksBy;
    const conflicts = changed.filter((field) => theirs[field] !== base[field] || this.conflicts.includes(field));
    const isNews = !isSameReview(merged, mine) || conflicts.length + this.conflicts.length > 0;
    Object.assign(this, { base: theirs, mine: merged, conflicts, unanswered: [] });
    return isNews;
  }

  change(fields) {
    this.mine = { ...this.mine, ...fields };
    this.conflicts = this.conflicts.filter((field) => this.mine[field] !== this.base[field]);
  }

  /** `choice` is mine, theirs or both. */
  settle(choice) {
    for (const field of this.conflicts.splice(0)) {
      if (choice === "theirs") this.change({ [field]: this.base[field] });
      if (choice === "both" && field === "remarks") this.change({ remarks: `${this.base.remarks}\n\n${this.mine.remarks}`.trim() });
    }
    if (this.mine.remarks === this.base.remarks) this.change({ remarksBy: this.base.remarksBy });
  }
}
